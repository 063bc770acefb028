<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.smbdirect</groupId>
    <artifactId>smbdirect-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>smbdirect-fuzz</artifactId>
  <description>Jazzer targets for the parsers. testing/fuzz/run runs them.</description>

  <properties>
    <jar.skipIfEmpty>true</jar.skipIfEmpty>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.smbdirect</groupId>
      <artifactId>smbdirect-trace-validation</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.smbdirect</groupId>
      <artifactId>smbdirect-iwarp</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.smbdirect</groupId>
      <artifactId>smbdirect-gateway</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.smbdirect</groupId>
      <artifactId>smbdirect-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testResources>
      <testResource>
        <directory>src/test/resources</directory>
      </testResource>
      <testResource>
        <directory>../../trace-validation/src/test/resources</directory>
      </testResource>
    </testResources>
  </build>
</project>
