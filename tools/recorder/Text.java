import java.util.Random;

/** Seeded filler text, of uneven length. */
final class Text {
    private final Random random;
    private final String[] vocabulary = new String[4096];

    Text(long seed) {
        random = new Random(seed);
        for (int i = 0; i < vocabulary.length; i++) {
            StringBuilder word = new StringBuilder();
            for (int letters = 3 + random.nextInt(8); letters > 0; letters--) {
                word.append((char) ('a' + random.nextInt(26)));
            }
            vocabulary[i] = word.toString();
        }
    }

    String word() {
        return vocabulary[random.nextInt(1 + random.nextInt(vocabulary.length))];
    }

    /** From a third to five thirds of the mean. */
    int about(int mean) {
        return (int) Math.ceil(mean * (1 + 4 * random.nextDouble()) / 3);
    }

    String words(int mean) {
        StringBuilder text = new StringBuilder();
        for (int left = about(mean); left > 0; left--) {
            text.append(word()).append(' ');
        }
        return text.toString();
    }

    /** Elements of one name, each with an id and some words. */
    String elements(String name, int mean, int wordsEach) {
        StringBuilder markup = new StringBuilder();
        for (int left = about(mean); left > 0; left--) {
            markup.append(String.format("<%s id='%s'>%s</%1$s>", name, word(), words(wordsEach)));
        }
        return markup.toString();
    }
}
