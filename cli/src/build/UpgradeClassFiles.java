import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;

/**
 * Rewrites a jar's class files from Java 5's format to Java 8's, which adds stack maps and changes
 * no instruction. The JVM leaves older ones out of the launcher's start-up cache.
 */
void main(String[] arguments) throws IOException {
  Path jar = Path.of(arguments[0]);
  ClassTransform upgrade =
      ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
          .andThen(
              (type, part) ->
                  type.with(part instanceof ClassFileVersion ? ClassFileVersion.of(52, 0) : part));
  try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()});
      var zip = FileSystems.newFileSystem(jar);
      var files = Files.walk(zip.getPath("/"))) {
    var format =
        ClassFile.of(
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofResourceParsing(loader)));
    for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
      ClassModel type = format.parse(file);
      if (type.majorVersion() < ClassFile.JAVA_6_VERSION) {
        Files.write(file, format.transformClass(type, upgrade));
      }
    }
  }
}
