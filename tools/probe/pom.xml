<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.smbdirect</groupId>
    <artifactId>smbdirect-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>smbdirect-probe</artifactId>
  <description>The conformance probe for SMB Direct listeners and initiators.</description>

  <dependencies>
    <dependency>
      <groupId>io.github.smbdirect</groupId>
      <artifactId>smbdirect-smb</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.smbdirect</groupId>
      <artifactId>smbdirect-trace-validation</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.smbdirect</groupId>
      <artifactId>smbdirect-iwarp</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
