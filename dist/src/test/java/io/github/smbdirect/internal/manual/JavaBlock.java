package io.github.smbdirect.internal.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Compiles a whole program, or a few statements, against the library's public packages. */
final class JavaBlock {
  /** Statements may take these for granted. */
  private static final String AROUND_STATEMENTS =
      """
      import com.hierynomus.smbj.SMBClient;
      import com.hierynomus.smbj.SmbConfig;
      import com.hierynomus.smbj.auth.AuthenticationContext;
      import com.hierynomus.smbj.session.Session;
      import com.hierynomus.smbj.share.DiskShare;
      import io.github.smbdirect.*;
      import io.github.smbdirect.fabric.*;
      import io.github.smbdirect.iwarp.*;
      import io.github.smbdirect.sim.*;
      import io.github.smbdirect.smbj.*;
      import io.github.smbdirect.verbs.*;

      InetSocketAddress address;
      ByteBuffer request;
      byte[] payload;
      AuthenticationContext credentials;

      void main() throws Exception {
      %s}
      """;

  private JavaBlock() {}

  static void compile(String code, Path parent) throws IOException {
    Path directory = Files.createTempDirectory(parent, "java");
    Path source =
        Files.writeString(
            directory.resolve("Example.java"),
            code.contains("void main(") ? code : AROUND_STATEMENTS.formatted(code));
    var messages = new ByteArrayOutputStream();
    int exit =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, "-proc:none", source.toString());
    assertThat(exit).as(messages.toString(StandardCharsets.UTF_8)).isZero();
  }
}
