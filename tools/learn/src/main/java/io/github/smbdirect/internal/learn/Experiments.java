package io.github.smbdirect.internal.learn;

import java.io.IOException;

/** What one lesson runs. Its prose is the Markdown file that has the lesson's name. */
interface Experiments {
  Results run(LessonTools tools) throws IOException, InterruptedException;

  Question question(LessonTools tools) throws IOException, InterruptedException;
}
