package io.github.smbdirect.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PagedFileTest {
  @Test
  void itReadsLikeAnArrayThoughFewPagesAreHeld() throws IOException {
    var random = new Random(1);
    byte[] model = new byte[200_000];
    try (var file = new PagedFile(3)) {
      for (int i = 0; i < 500; i++) {
        byte[] bytes = new byte[random.nextInt(i % 10 == 0 ? 20_000 : 100)];
        random.nextBytes(bytes);
        int at = random.nextInt(model.length - bytes.length);
        assertThat(file.read(at, bytes.length).array())
            .isEqualTo(Arrays.copyOfRange(model, at, at + bytes.length));
        file.write(at, bytes);
        System.arraycopy(bytes, 0, model, at, bytes.length);
      }
      assertThat(file.read(0, model.length).array()).isEqualTo(model);
    }
  }
}
