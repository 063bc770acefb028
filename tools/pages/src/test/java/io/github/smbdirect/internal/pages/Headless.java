package io.github.smbdirect.internal.pages;

import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.openqa.selenium.remote.RemoteWebDriver;

/** What differs between the browsers that the tests drive. None of them can resolve a name. */
sealed interface Headless permits Chromium, Firefox {
  RemoteWebDriver driver();

  /** Sets the size of the viewport, and the colour scheme. */
  void view(int width, int height, boolean dark);

  /** Returns the console's errors, and the requests, since the last call. */
  List<String> complaints();

  /** Returns the first of these programs that is installed. {@code cure} says how to get one. */
  static File onPath(String cure, String... names) {
    return Stream.of(names)
        .flatMap(name ->
            Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> new File(directory, name)))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError(names[0] + " is not on PATH. " + cure));
  }

  /** Tells whether an address is anything but a page's own file. */
  static boolean isForeign(String address) {
    return !address.matches("(?s)data:.*|about:blank|file:.*\\.html(#.*)?");
  }
}
