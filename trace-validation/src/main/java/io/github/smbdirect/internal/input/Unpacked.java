package io.github.smbdirect.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.smbdirect.internal.input.UnreadableException.OverLimit;
import io.github.smbdirect.internal.text.Text;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Some files, with each archive and mail replaced by what it holds. Closing closes them all. */
public final class Unpacked implements AutoCloseable {
  static final int MOST_LEVELS = 4;
  static final int MOST_ENTRIES = 2000;
  static final long MOST_BYTES = 8L << 30;

  private static final int LONGEST_NAME = 200;

  private final List<Source> files = new ArrayList<>();
  private final Set<Source> incidental = new HashSet<>();
  private final List<UnreadableException> failures = new ArrayList<>();
  private final List<Source> given;
  private final List<Spool> spools = new ArrayList<>();

  private Unpacked(List<Source> given) {
    this.given = given;
  }

  /**
   * Takes over the sources.
   *
   * @throws OverLimit if one of them is past a limit
   */
  public static Unpacked of(List<Source> sources) throws IOException {
    var unpacked = new Unpacked(sources);
    try {
      for (Source source : sources) {
        unpacked.new Tree(source).add(source, false, 0);
      }
      return unpacked;
    } catch (RuntimeException e) {
      unpacked.close();
      throw e;
    }
  }

  /** Tells whether a name is that of a given file, and not of a member. */
  public boolean wasGiven(String name) {
    return given.stream().anyMatch(source -> source.name().equals(name));
  }

  /** Refuses each given file in which there is nothing but some members that were of no use. */
  public List<UnreadableException> holdingOnly(List<Source> useless) {
    List<String> others =
        Stream.concat(
                files.stream().filter(file -> !useless.contains(file)).map(Source::name),
                failures.stream().map(UnreadableException::file))
            .toList();
    return given.stream()
        .map(Source::name)
        .filter(name -> others.stream().noneMatch(one -> (one + "/").startsWith(name + "/")))
        .map(name ->
            new UnreadableException(name, "holds no capture, trace or kernel log of SMB Direct"))
        .toList();
  }

  public List<Source> files() {
    return List.copyOf(files);
  }

  /** Returns what is wrong with those that are damaged, or in a format that is not read. */
  public List<UnreadableException> failures() {
    return List.copyOf(failures);
  }

  /** Tells whether a file is a sound member that nothing says to be evidence, like a README. */
  public boolean isIncidental(Source file) {
    return incidental.contains(file);
  }

  /** Returns one of the files in a form that can be read again, and puts that in its place. */
  public Source rereadable(Source file) throws IOException {
    if (file.rereadable()) {
      return file;
    }
    Source copy = new Tree(file).spool(file.bytes()).source(file.name());
    files.set(files.indexOf(file), copy);
    return copy;
  }

  @Override
  public void close() throws IOException {
    for (Source source : given) {
      source.close();
    }
    for (Source source : files) {
      source.close();
    }
    for (Spool spool : spools) {
      spool.close();
    }
  }

  /** One given file and all that is in it, to which the limits apply together. */
  private final class Tree {
    private final Source root;
    private int entries;
    private long declared;
    private long spooled;

    Tree(Source root) {
      this.root = root;
    }

    void add(Source file, boolean isIncidental, int level) {
      int before = files.size();
      try {
        ForeignFormats.refuse(file);
        if (Archives.isZip(file)) {
          Spool whole = spool(file.bytes());
          Archives.zip(whole.file, members(file, level));
        } else if (Archives.isTar(file)) {
          Archives.tar(file.bytes(), members(file, level));
        } else if (Mails.recognises(file)) {
          mail(file, isIncidental, level);
        } else {
          keep(file, isIncidental);
        }
      } catch (IOException | RuntimeException e) {
        // Damage may show only at the end, and then no member can be trusted.
        files.subList(before, files.size()).clear();
        failures.add(UnreadableException.of(file.name(), e));
      }
    }

    private void keep(Source file, boolean isIncidental) {
      files.add(file);
      if (isIncidental) {
        incidental.add(file);
      }
    }

    private void mail(Source file, boolean isIncidental, int level) throws IOException {
      Source mail = file.rereadable() ? file : spool(file.bytes()).source(file.name());
      int position = files.size();
      int before = entries;
      byte[] text =
          Mails.read(
              mail,
              (name, charset, content) -> {
                count(0, level);
                String shown = name == null ? "part " + (entries - before) : name;
                member(file, shown, charset, () -> content, level);
              });
      keep(text == null ? mail : Source.of(file.name(), text), text != null || isIncidental);
      files.add(position, files.removeLast());
    }

    private Archives.Members members(Source archive, int level) {
      return new Archives.Members() {
        @Override
        public void count(long size) {
          Tree.this.count(size, level);
        }

        @Override
        public void counted() {
          Decompressed.checkRatio(root.name(), declared, root.packedBytes());
        }

        @Override
        public void add(String name, Source.Rewinder content) {
          member(archive, name, UTF_8, content, level);
        }
      };
    }

    private void count(long size, int level) {
      declared += Math.clamp(size, 0, MOST_BYTES + 1);
      checkSize(declared);
      if (level >= MOST_LEVELS) {
        throw new OverLimit(
            root.name(), "has archives or mails nested more than " + MOST_LEVELS + " deep");
      }
      if (++entries > MOST_ENTRIES) {
        throw new OverLimit(
            root.name(),
            "holds more than %s entries: unpack it, and name the evidence"
                .formatted(Text.number(MOST_ENTRIES)));
      }
    }

    private void member(
        Source container, String path, Charset charset, Source.Rewinder content, int level) {
      String tail = path.substring(Math.max(0, path.length() - LONGEST_NAME));
      String name = container.name() + "/" + Text.printable(tail.replaceFirst("^\\.?/", ""));
      boolean claimed = Names.EVIDENCE.matcher(tail).find() && !Names.FORK.matcher(tail).find();
      try (InputStream packed = content.fromStart();
          InputStream plain = new Decompressed(name, packed)) {
        Spool copy = spool(plain);
        // What precedes a cut is still evidence. After other damage any byte may be wrong.
        if (copy.damage != null && !(copy.damage instanceof EOFException)) {
          throw copy.damage;
        }
        boolean isIncidental = copy.damage == null && !claimed;
        if (copy.file.size() > 0 || !isIncidental) {
          add(copy.source(name).in(charset), isIncidental, level + 1);
        }
      } catch (IOException | RuntimeException e) {
        failures.add(UnreadableException.of(name, e));
      }
    }

    Spool spool(InputStream in) throws IOException {
      var spool = new Spool();
      spools.add(spool);
      spool.fill(
          in,
          count -> {
            spooled += count;
            checkSize(spooled);
            Decompressed.checkRatio(root.name(), spooled, root.packedBytes());
          });
      return spool;
    }

    private void checkSize(long bytes) {
      if (bytes > MOST_BYTES) {
        throw new OverLimit(
            root.name(),
            "needs more than %d GiB of temporary files: unpack or save it, and name the files"
                .formatted(MOST_BYTES >> 30));
      }
    }
  }

  /** Compiled only when there is a member. */
  private static final class Names {
    /** A member of such a name is not passed over, whatever became of its content. */
    static final Pattern EVIDENCE =
        Pattern.compile(
            "(?i)\\.(?:p?cap(?:ng)?\\d*|erf|etl|jsonl)(?:"
                + Source.COMPRESSED
                + ")?$|\\.(?:zip|tar|tgz)$");

    /** macOS keeps a file's attributes under its name with this prefix. */
    static final Pattern FORK = Pattern.compile("(?:^|/)\\._");
  }
}
