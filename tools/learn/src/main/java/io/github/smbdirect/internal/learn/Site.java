package io.github.smbdirect.internal.learn;

import static j2html.TagCreator.a;
import static j2html.TagCreator.article;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.figcaption;
import static j2html.TagCreator.figure;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.li;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.ol;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.text;

import io.github.smbdirect.internal.check.Meanwhile;
import io.github.smbdirect.internal.pages.Page;
import io.github.smbdirect.internal.playground.Playground;
import j2html.tags.DomContent;
import j2html.tags.specialized.ATag;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The lessons, their reports and the playground, as files that work offline. */
public final class Site {
  /** The page to open first. */
  public static final String INDEX = "index.html";

  private static final String PLAYGROUND = "playground.html";
  private static final String NAME = "Learn SMB Direct";
  private static final DomContent HOME = a(strong(NAME)).withHref(INDEX);
  private static final int BANNER_WITHIN = 1 << 18;

  private final LessonTools tools;
  private final Map<String, Page> pages = new LinkedHashMap<>();

  /** Starts a site that has only its index. */
  Site(LessonTools tools) {
    this.tools = tools;
    add(INDEX, index(), text(""));
  }

  /** Runs every lesson and explores the playground. Returns the pages by their files' names. */
  public static Map<String, Page> build(LessonTools tools)
      throws IOException, InterruptedException {
    tools.tell("exploring the playground with TLC");
    try (var playground = new Meanwhile<>(Playground::page)) {
      return new Site(tools).with(Lesson.values()).with(playground.get()).pages();
    }
  }

  /** Adds lessons. TLC checks their models while the engine and the prover run. */
  Site with(Lesson... lessons) throws IOException, InterruptedException {
    record Finished(Lesson lesson, Results results, Question question) {}

    List<String> models =
        Stream.of(lessons).flatMap(lesson -> lesson.outline().models().stream()).toList();
    List<Finished> finished = new ArrayList<>();
    try (var checked = new Meanwhile<>(() -> tools.check(models))) {
      for (Lesson lesson : lessons) {
        finished.add(new Finished(lesson, lesson.run(tools), lesson.question(tools)));
      }
      checked.get();
    }
    for (Finished one : finished) {
      addLesson(one.lesson(), one.results(), one.question());
    }
    return this;
  }

  Site with(Page playground) {
    add(PLAYGROUND, playground, text(""));
    return this;
  }

  Map<String, Page> pages() {
    return pages;
  }

  /** Writes the pages, unless that would cost a file which no earlier site left there. */
  public static void write(Map<String, Page> pages, Path directory) throws IOException {
    for (String file : pages.keySet()) {
      refuseForeign(directory.resolve(file));
    }
    for (Map.Entry<String, Page> page : pages.entrySet()) {
      page.getValue().write(directory.resolve(page.getKey()));
    }
  }

  /** Fails if the file exists and is no page of this site, such as someone's own index.html. */
  public static void refuseForeign(Path file) throws IOException {
    if (Files.exists(file) && !isOurs(file)) {
      throw new IllegalArgumentException(
          "--html would overwrite " + file + ", which is not a page of the lessons");
    }
  }

  private static boolean isOurs(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(BANNER_WITHIN), StandardCharsets.ISO_8859_1)
          .contains(HOME.render());
    }
  }

  private void add(String file, Page page, DomContent back) {
    pages.put(
        file,
        page.withStyle(Site.class, "site.css")
            .withBanner(
                nav(HOME, back, a("Playground").withHref(PLAYGROUND))
                    .withClass("site")
                    .attr("aria-label", "Site")));
  }

  private static String fileOf(Lesson lesson) {
    return lesson.id() + ".html";
  }

  private static ATag link(Lesson lesson, String before, String after) {
    return a(before + lesson.number() + ". " + lesson.outline().title() + after)
        .withHref(fileOf(lesson));
  }

  private static Page index() {
    Prose prose = Prose.index();
    return new Page(NAME)
        .with(
            article(
                    h1(prose.title()),
                    p(prose.lead()).withClass("lead"),
                    each(
                        prose.parts(),
                        part ->
                            part instanceof Prose.Passage passage
                                ? LessonHtml.passage(passage)
                                : contents()))
                .withClass("lesson"));
  }

  private static DomContent contents() {
    return ol(each(
            List.of(Lesson.values()),
            lesson ->
                li(
                    a(lesson.outline().title()).withHref(fileOf(lesson)),
                    div(lesson.outline().lead()).withClass("muted"))))
        .withClass("contents");
  }

  private void addLesson(Lesson lesson, Results results, Question question)
      throws IOException, InterruptedException {
    Prose prose = lesson.prose(results);
    List<DomContent> body = new ArrayList<>();
    for (Prose.Part part : prose.parts()) {
      body.add(
          switch (part) {
            case Prose.Passage passage -> LessonHtml.passage(passage);
            case Prose.Figure place -> figureOf(lesson, place, tools.exhibit(place, results));
          });
    }
    Page page =
        new Page(prose.title())
            .withData("question", question)
            .withScript(Site.class, "question.js")
            .with(
                article(
                        p("Lesson " + lesson.number() + " of " + Lesson.values().length)
                            .withClass("muted"),
                        h1(prose.title()),
                        p(prose.lead()).withClass("lead"),
                        each(body.stream()),
                        LessonHtml.question(question),
                        nav(
                                lesson
                                    .previous()
                                    .<DomContent>map(to -> link(to, "\u2190 ", ""))
                                    .orElse(span()),
                                lesson
                                    .next()
                                    .map(to -> link(to, "", " \u2192"))
                                    .orElse(a("The playground \u2192").withHref(PLAYGROUND)))
                            .withClass("turn")
                            .attr("aria-label", "Lessons"))
                    .withClass("lesson"));
    add(fileOf(lesson), page, text(""));
  }

  private DomContent figureOf(Lesson lesson, Prose.Figure place, Exhibit exhibit) {
    DomContent more = text("");
    if (exhibit instanceof Exhibit.Explorable explorable) {
      String file = lesson.id() + "-" + place.name().toLowerCase(Locale.ROOT) + ".html";
      add(file, explorable.report().get(), link(lesson, "Back to ", ""));
      more = p(a("Step through it in the full report").withHref(file)).withClass("further");
    }
    return figure(
        place.caption().isEmpty() ? text("") : figcaption(place.caption()),
        LessonHtml.exhibit(exhibit),
        more);
  }
}
