import java.util.HashMap;
import java.util.Map;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Script;
import org.mozilla.javascript.Scriptable;

/** Customers' rules in JavaScript. Rhino compiles each to a class, in a loader of its own. */
final class RhinoScripts implements Application {
    private final Context context = Context.enter();
    private final Scriptable globals = context.initSafeStandardObjects();
    private final Map<Long, Script> rules = new HashMap<>();

    @Override
    public AutoCloseable serve(long request, Text text) {
        StringBuilder source = new StringBuilder("var score = 0;");
        for (int left = text.about(60); left > 0; left--) {
            source.append(
                    String.format("if ('%s'.indexOf('e') > 1) score += %d;", text.word(), left));
        }
        Script rule = context.compileString(source.toString(), "rule", 1, null);
        rule.exec(context, globals);
        rules.put(request, rule);
        return () -> rules.remove(request);
    }
}
