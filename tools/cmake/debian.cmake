# Run by CPack on the staged files: Debian's zsh looks elsewhere, and its man pages are compressed.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
execute_process(COMMAND gzip -9n ${share}/man/man1/gclog.1 COMMAND_ERROR_IS_FATAL ANY)
