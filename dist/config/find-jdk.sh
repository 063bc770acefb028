# shellcheck shell=bash
# Sourced by the launchers and by CI.

# Prints the home of a JDK of version 25 or later, or says what to install and fails.
find_jdk() { find_home_with javac "JDK 25"; }

# The same for a program that is already built, for which a plain runtime will do.
find_java() { find_home_with java "Java 25"; }

find_home_with() {
  local tool=$1 what=$2 home on_path release='(^|[[:space:]])JAVA_VERSION="([0-9]+)'
  on_path=$(command -v "$tool" || true)
  [ -z "$on_path" ] || on_path=$(readlink -f "$on_path")
  for home in "${JAVA_HOME:-}" "${on_path%/*/*}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if [ -x "$home/bin/$tool" ] && [ -r "$home/release" ] &&
      [[ $(<"$home/release") =~ $release ]] && [ "${BASH_REMATCH[2]}" -ge 25 ]; then
      echo "$home"
      return
    fi
  done
  echo "smbdirect: no $what found. Install one (Temurin, for example), or set JAVA_HOME to it." >&2
  return 1
}
