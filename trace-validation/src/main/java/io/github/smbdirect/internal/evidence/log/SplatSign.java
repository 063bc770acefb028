package io.github.smbdirect.internal.evidence.log;

import io.github.smbdirect.internal.diagnosis.Splat.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Words by which a splat begins or goes on. Whatever stands before them on the line is a prefix.
 */
final class SplatSign {
  /** What the words do to the splat that is being read. */
  enum Role {
    /** They begin one. */
    HEADING,
    /** They begin one, and the kernel's general heading for an oops or a warning may follow. */
    REASON,
    /** They are such a general heading. */
    GENERAL,
    /** They show that one is under way, whether or not its heading was pasted. */
    BODY,
    /** The frames that follow are a stack, and the first such is that of the fault. */
    TRACE,
    /** The frames that follow are of another time or thread. */
    ASIDE,
    /** The frames that follow freed the memory. */
    FREED,
    /** They tell more exactly what kind it is, or its subject. */
    DETAIL,
    PANIC,
    END
  }

  /** A sentence that quotes a heading reports nothing. A value of JSON is no quotation. */
  private static final Pattern UNQUOTED =
      Pattern.compile("(?:(?<![\\w\"'`\u2018\u201c])|(?<=\":\"|\": \"|\" : \"))");

  private static final String SANITIZER = "BUG: (?:KASAN|KFENCE): ";

  /** Of those that match at one place, the first counts. A group is the splat's subject. */
  private static final List<SplatSign> OPENING =
      List.of(
          heading(Kind.USE_AFTER_FREE, "BUG:", SANITIZER + "(?:slab-)?use-after-free"),
          heading(Kind.READ_OUT_OF_BOUNDS, "BUG:", SANITIZER + "out-of-bounds read"),
          heading(Kind.WRITE_OUT_OF_BOUNDS, "BUG:", SANITIZER + "out-of-bounds write"),
          heading(Kind.OUT_OF_BOUNDS, "BUG:", SANITIZER + "(?:[a-z]{1,9}-)?out-of-bounds"),
          heading(Kind.BAD_ACCESS, "BUG:", "BUG: K(?:ASAN|FENCE|MSAN|CSAN): "),
          reason(
              Kind.OOPS, "BUG:", "BUG: (?i:kernel NULL|unable to handle|stack guard|TASK stack)"),
          heading(Kind.SLEEP_IN_ATOMIC, "BUG:", "BUG: (?:sleeping function|scheduling while)"),
          heading(
              Kind.LOCKUP,
              "lockup",
              "BUG: (?:soft|workqueue|spinlock) lockup(?! (?!on |suspected)[a-z])"),
          heading(Kind.LOCKUP, "LOCKUP", "(?:detected hard|Hard) LOCKUP"),
          heading(Kind.MEMORY_LEAK, "BUG:", "BUG: memory leak"),
          heading(Kind.LOCKDEP, "BUG:", "BUG: Invalid wait context"),
          reason(Kind.SLAB_LEAK, "BUG", "BUG (\\S{1,80}+) \\([^)]{1,60}+\\): Objects remaining"),
          reason(Kind.BAD_ACCESS, "BUG", "BUG (\\S{1,80}+) \\((?:Not t|T)ainted"),
          reason(
              Kind.BUG, "BUG:", "BUG: (?:Bad |Dentry |spinlock |rwlock |using |MAX_|workqueue )"),
          reason(Kind.OOPS, "Unable", "Unable to handle kernel "),
          reason(Kind.OOPS, "Unrecoverable", "Unrecoverable [^:]{1,40} [Ee]xception"),
          reason(Kind.USERCOPY, "usercopy:", "usercopy: Kernel memory [^'!]{1,80}+(?:'(\\w++))?"),
          reason(Kind.REFCOUNT, "refcount_t", "refcount_t(?:: [a-z]| overflow)"),
          reason(Kind.LIST_CORRUPTION, "list_", "list_(?:add|del) (?:corruption[.,]|double add)"),
          reason(Kind.DRAIN_FAILED, "drain", "failed to drain [a-z ]{4,12}? queue: (-\\d++)"),
          reason(Kind.UNDEFINED_BEHAVIOUR, "UBSAN:", "UBSAN: [\\w -]{1,40}? in \\S{1,200}:\\d"),
          reason(Kind.HUNG_TASK, "blocked", "blocked (?:in I/O wait )?for more than \\d++ sec"),
          reason(Kind.RCU_STALL, "INFO:", "INFO: rcu_\\w++ (?:self-)?detected"),
          reason(Kind.NO_MEMORY, "allocation", "page allocation failure: order"),
          heading(Kind.OOM_KILL, "oom-killer", "invoked oom-killer: "),
          heading(Kind.MEMORY_LEAK, "unreferenced", "unreferenced object 0x"),
          heading(Kind.MEMORY_LEAK, "kmemleak:", "kmemleak: \\d++ new suspected"),
          heading(
              Kind.LOCKDEP,
              "WARNING:",
              "WARNING: (?:possible (?:circular|recursive|irq) lock|suspicious RCU|inconsistent lock"
                  + "|held lock freed|bad unlock|lock held when|\\w++-safe -> |\\S{1,200}+ still has locks)"),
          general(Kind.SLAB_LEAK, "kmem_cache_destroy", "kmem_cache_destroy (\\S{1,80}): Slab"),
          general(
              Kind.WARNING,
              "WARNING:",
              "WARNING: (?:CPU: \\d|at \\S{1,200}:\\d|\\S{1,200}:\\d++ at )"),
          // With its place, it is no mere mention, even as code in a sentence.
          general(Kind.WARNING, "`WARNING:", "`WARNING: (?:CPU: \\d|\\S{1,200}:\\d++ at )"),
          general(Kind.BUG, "BUG", "[Kk]ernel BUG (?:at \\S{1,200}:\\d++!|\\[#)"),
          general(
              Kind.PROTECTION_FAULT,
              "protection",
              "(?:Oops: )?general protection fault(?:, (?:probably|maybe)|: \\d)"),
          general(Kind.OOPS, "Oops", "Oops(?::| -)? [^\\[]{0,120}+\\[#\\d"),
          general(Kind.OOPS, "Oops:", "Oops: \\p{XDigit}{4}"),
          general(Kind.OOPS, "Internal", "Internal error: (?:Oops|[^\\[]{1,80}+\\[#\\d)"),
          general(Kind.OOPS, "[#", "[a-z][a-z -]{5,30}+: \\p{XDigit}{4} (?:ilc:\\d )?\\[#\\d"),
          general(Kind.TASK_DUMP, "task:", "task:\\S{1,200}+ state:[A-Z]"),
          general(Kind.FRAGMENT, "---[", "\\[ cut here \\]---"),
          new SplatSign(Role.PANIC, Kind.PANIC, "panic", "Kernel panic - not syncing"),
          mark(Role.BODY, "RIP:", "RIP: 0010:"),
          mark(Role.BODY, "pc :", "e?pc : (?=[\\w.]{1,128}+[+ ])"),
          mark(Role.BODY, "PC is at", "PC is at (?=[\\w.]{1,128}+\\+0x)"),
          mark(Role.BODY, "NIP [", "NIP \\[\\p{XDigit}{8}"),
          mark(Role.BODY, "Krnl PSW", "Krnl PSW : "),
          mark(Role.TRACE, "race:", "Call [Tt]race:"),
          mark(Role.END, "---[", "\\[ end trace "));

  /** These mean something only within a splat. */
  static final List<SplatSign> INNER =
      List.of(
          mark(Role.TRACE, "backtrace:", "stack backtrace:"),
          mark(Role.FREED, "reed by", "[Ff]reed by task"),
          mark(Role.ASIDE, "llocated by", "[Aa]llocated by task"),
          mark(Role.ASIDE, "related", "potentially related work"),
          mark(Role.ASIDE, "page last", "page last (?:allocated|free)"),
          mark(Role.ASIDE, "Showing", "Showing all locks"),
          mark(Role.ASIDE, "Breaking", "Last Breaking-Event"),
          mark(Role.DETAIL, "needed:", "(needed):\\d++ > max:"),
          mark(Role.DETAIL, "lock-", "\\((?:k-)?(s(?:k_)?lock-AF_INET6?)(?:/\\d)?\\)"),
          new SplatSign(Role.DETAIL, Kind.READ_OUT_OF_BOUNDS, "Read", "Read of size"),
          new SplatSign(Role.DETAIL, Kind.WRITE_OUT_OF_BOUNDS, "Write", "Write of size"));

  /** Stands for the heading of frames that have none, as in /proc/PID/stack. */
  static final SplatSign BARE_STACK = new SplatSign(Role.TRACE, Kind.TASK_DUMP, "/0x", "");

  static final Keywords<SplatSign> OPENING_WORDS = new Keywords<>(OPENING, sign -> sign.keyword);
  static final Keywords<SplatSign> INNER_WORDS = new Keywords<>(INNER, sign -> sign.keyword);

  final Role role;
  final Kind kind;

  /** Few lines have it, and looking for it is far quicker than matching. */
  final String keyword;

  private final String wording;
  private @Nullable Pattern pattern;

  private SplatSign(Role role, Kind kind, String keyword, String wording) {
    this.role = role;
    this.kind = kind;
    this.keyword = keyword;
    this.wording = wording;
  }

  private static SplatSign heading(Kind kind, String keyword, String wording) {
    return new SplatSign(Role.HEADING, kind, keyword, wording);
  }

  private static SplatSign reason(Kind kind, String keyword, String wording) {
    return new SplatSign(Role.REASON, kind, keyword, wording);
  }

  private static SplatSign general(Kind kind, String keyword, String wording) {
    return new SplatSign(Role.GENERAL, kind, keyword, wording);
  }

  private static SplatSign mark(Role role, String keyword, String wording) {
    return new SplatSign(role, Kind.FRAGMENT, keyword, wording);
  }

  /** Returns each place, from an offset on, where the words stand unquoted. */
  List<MatchResult> in(String text, int from) {
    if (pattern == null) {
      pattern = Pattern.compile(wording);
    }
    List<MatchResult> found = new ArrayList<>();
    // As the start of one pattern, the test for quotes would be made at every character.
    Matcher unquoted = UNQUOTED.matcher(text).useTransparentBounds(true);
    Matcher words = pattern.matcher(text);
    int at = from;
    while (words.find(at)) {
      at = words.start() + 1;
      if (unquoted.region(words.start(), text.length()).lookingAt()) {
        found.add(words.toMatchResult());
        at = words.end();
      }
    }
    return found;
  }
}
