# shellcheck shell=bash
# Runs impl/smb's example against ksmbd, for the smbj scenarios.

# With invalidation. A scenario lowers it for a device that has none.
CHANNEL=2

# prepare_example SIZE...: compiles it, and makes a file of each size for it to move.
prepare_example() {
  local size
  mkdir "$OUT/classes" "$OUT/files"
  "$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -proc:none -cp "$CHECKOUT/cli/target/lib/*" -d "$OUT/classes" \
    "$CHECKOUT/impl/smb/example/ShareExample.java"
  for size in "$@"; do
    head -c "$size" /dev/urandom >"$OUT/files/$size"
  done
}

# example NAME signed|unsigned|guest HOST OPTION...: on either side. Its trace goes to $OUT/NAME.
example() {
  local name=$1 host=$3 log_on=()
  case $2 in
    signed) log_on=(--user "$SMB_USER") ;;
    unsigned) log_on=(--user "$SMB_USER" --unsigned) ;;
  esac
  export SMB_PASSWORD
  lab_java -cp "$OUT/classes:$CHECKOUT/cli/target/lib/*" ShareExample "${log_on[@]}" "${@:4}" \
    --timeout "$STEP_SECONDS" --trace "$OUT/$name" "$host" "$SMB_SHARE" "$OUT"/files/* | tee "$OUT/$name.out"
}

# In the guest. It empties the share, so that the next case cannot pass on this one's files.
share_has_the_files() {
  local status=0
  diff --recursive --brief "$OUT/files" "$KSMBD_DIRECTORY" || status=$?
  rm -f "$KSMBD_DIRECTORY"/*
  return "$status"
}

example_read_and_listed() {
  local file size
  for file in "$OUT"/files/*; do
    size=$(stat --format %s "$file")
    grep -xF "read ${file##*/}, $size bytes, equal" "$OUT/$1.out"
    grep -xE " *$size ${file##*/}" "$OUT/$1.out"
  done
}

# is EXPECTED ACTUAL
is() {
  [[ $1 == "$2" ]] || { echo "expected ${1@Q}, found ${2@Q}" && false; }
}

# requests_are signed|unsigned|guest CAPTURE: the kinds of READ (8) and WRITE (9), as command, signature and Channel.
# Only the smallest file is too small for RDMA.
requests_are() {
  local expected="8 0 0,8 0 $CHANNEL,9 0 0,9 0 $CHANNEL"
  [[ $1 != signed ]] || expected="8 1 0,9 1 0"
  is "$expected" "$(tshark -n -r "$2" -o tcp.try_heuristic_first:TRUE -Y 'smb2.cmd in {8, 9} && smb2.flags.response == 0' \
    -T fields -E separator=/s -E occurrence=f -e smb2.cmd -e smb2.flags.signature -e smb2.channel 2>>"$OUT/tshark.log" |
    sed 's/True/1/; s/False/0/; s/0x0000000//' | sort -u | paste -sd,)"
}

# judge_example NAME signed|unsigned|guest [CAPTURE]: the checks after a run that the guest recorded in $OUT/NAME.pcap.
judge_example() {
  local name=$1 how="unsigned, and the large ones use Channel $CHANNEL"
  [[ $2 != signed ]] || how="signed, and inline"
  check "$name: it read and listed each file" example_read_and_listed "$name"
  check "$name: ksmbd has the same contents" in_guest share_has_the_files
  check "$name: the READs and WRITEs on the wire are $how" requests_are "$2" "$OUT/$name.pcap"
  expect_verdict "$name: our trace and each capture" "conforms last-credit:listener? ${OVERLOOKED:-}" \
    "$OUT/$name"/*.jsonl "$OUT/$name.pcap" "${@:3}"
}
