# shellcheck shell=bash
# Sourced, after setup.sh, by the scripts that build the recorder.

# Compiles tools/recorder into folder $1, for JDK 8 and later. Every warning is an error, but for
# those about Debian's jars and the age of JDK 8.
compile_recorder() {
    need_packages default-jdk-headless libehcache-java libfreemarker-java libjgit-java \
        libjsoup-java libmina2-java libpdfbox2-java librhino-java libsaxonhe-java libslf4j-java
    local sources jar jars=
    sources=$(dirname "${BASH_SOURCE[0]}")/../recorder
    for jar in ehcache-core freemarker org.eclipse.jgit jsoup mina2-core pdfbox2 js Saxon-HE; do
        jars+=/usr/share/java/$jar.jar:
    done
    javac --release 8 -proc:none -Xlint:all,-path,-classfile,-options -Werror -cp "$jars" -d "$1" \
        "$sources"/*.java "$sources"/applications/*.java
}
