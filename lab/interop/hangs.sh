# shellcheck shell=bash disable=SC2034
SUMMARY="the commands of docs/guides/hangs.md, as they stand there, on a mount that hangs (B4)"

# documented TEXT: prints the page's first command that has the text, for this guest.
documented() {
  local line
  line=$(grep -m 1 -F -- "$1" "$CHECKOUT/docs/guides/hangs.md") || die "docs/guides/hangs.md has no ${1@Q}"
  # shellcheck disable=SC2016
  sed -E 's/^\|[^`]*`([^`]*)`.*/\1/; s/^sudo //; s/eth0/server/' <<<"${line/#recorder/${CHECKOUT@Q}/recorder}"
}

run_documented() {
  local text command
  for text in "$@"; do
    command=$(documented "$text")
    env -C "$OUT" bash -ec "$command"
  done
}

# start_documented NAME TEXT
start_documented() {
  local command
  command=$(documented "$2")
  start "$1" env -C "$OUT" bash -c "exec $command"
}

begin_recording() {
  local filter='tcp port 5445'
  [[ $PROVIDER == siw ]] || filter='udp port 4791'
  run_documented 'dmesg -n 1' smbd_logging_level 'ksmbd.control -d' rdma_cma/enable
  start_documented dmesg 'dmesg -W'
  start_documented wire "$filter"
  await_line wire 'listening on'
  start_documented recorder 'recorder/record'
  await_line recorder 'stop with'
}

client_is_full() {
  grep -Eq 'reassembly_queue_length: (10|a)\b' /proc/fs/cifs/DebugData
}

full_or_over() {
  { client_is_full && sleep 2 && client_is_full; } || ! is_running "$1"
}

# Ends with 4 once the read hangs.
read_long_file() {
  local reader
  mount_cifs "$SERVER_ADDRESS" 10 signed
  head -c 64K /dev/urandom >"$KSMBD_DIRECTORY/file"
  cat "$MOUNT/file" >/dev/null 2>&1 &
  reader=$!
  await full_or_over "$reader"
  is_running "$reader" || return 0
  run_documented 'DebugData > dump.txt' 'dmesg > client.txt'
  return 4
}

end_recording() {
  stop wire
  stop dmesg
  stop recorder
  await grep -q ' end(' "$OUT/hang.txt"
  cat /sys/kernel/tracing/trace >"$OUT/trace.txt"
}

# reports KIND FILE...: a log's other observations vary with what the rate limit lets through.
reports() {
  local report
  report=$(cd "$OUT" && smbdirect validate --json "${@:2}") || true
  jq --exit-status --arg kind "$1" 'any(.observations[]; .kind == $kind)' <<<"$report"
}

# bisect CAPTURE: runs what the page gives to git bisect.
bisect() {
  local directory
  directory=$(mktemp -d "$SCRATCH/bisect.XXXXXX")
  printf '#!/bin/bash\ncp %q run.pcap\n' "$1" >"$directory/boot-and-record"
  chmod +x "$directory/boot-and-record"
  sed -n 's/^git bisect run //p' "$CHECKOUT/docs/guides/hangs.md" >"$directory/script"
  env -C "$directory" "PATH=$CHECKOUT:$PATH" sh script
}

scenario() {
  local stalled good=$CHECKOUT/trace-validation/src/test/resources/captures/6.12-siw-guest-small.pcap.gz
  stalled="inconclusive stall reassembly-exceeds-receives $(linux_faults)"
  in_guest start_ksmbd
  check "the recording commands start" in_guest begin_recording
  check_fault B4 4 "a long read ends" in_guest read_long_file
  ((STATUS == 4)) || return 0
  check "the recording commands end" in_guest end_recording
  expect_verdict "the capture" "$stalled" "$OUT/hang.pcap"
  expect_verdict "the recording" "$stalled $(late_receive)" "$OUT/hang.txt"
  check "DebugData shows the cause" reports reassembly-exceeds-receives dump.txt client.txt
  check_status 3 "the kernel's log is read" smbdirect validate "$OUT/kernel.txt"
  check_status 3 "the tracepoints are read" smbdirect validate "$OUT/trace.txt"
  check "compare takes the capture" smbdirect compare "$good" "$OUT/hang.pcap"
  check "compare takes the recording" smbdirect compare "$good" "$OUT/hang.txt"
  check "compare replays the capture" smbdirect compare --replay "$OUT/hang.pcap"
  check_status 1 "the bisect script calls the hang bad" bisect "$OUT/hang.pcap"
  check "and a healthy run good" bisect "$good"
}
