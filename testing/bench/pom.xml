<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.smbdirect</groupId>
    <artifactId>smbdirect-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>smbdirect-bench</artifactId>
  <description>Benchmarks, each beside its peer. testing/bench/run runs them.</description>

  <dependencies>
    <dependency>
      <groupId>io.github.smbdirect</groupId>
      <artifactId>smbdirect-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
