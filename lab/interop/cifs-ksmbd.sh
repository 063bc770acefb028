# shellcheck shell=bash disable=SC2034
SUMMARY="cifs.ko against ksmbd, recorded, then compared with our engine on the same work"

scenario() {
  in_guest start_ksmbd
  recorded_mount unsigned-255 "255 unsigned" 1 100 4097 1M 8M
  recorded_mount signed-255 "255 signed" 4 100 512K
  recorded_mount unsigned-10 "10 unsigned" 4 100 256K
  # Ten receives hold 13,400 bytes, so only smaller messages get through.
  recorded_mount signed-10 "10 signed rsize=8192 wsize=8192" 4 100 64K
  long_read
  reboot_guest
  in_guest start_ksmbd
  check_crash 'listener-thread?' "after a mount, ksmbd stops and the modules unload" in_guest mount_and_unload
}

quick() {
  in_guest start_ksmbd
  recorded_mount unsigned-255 "255 unsigned" 1 100 64K
  recorded_mount signed-255 "255 signed" 2 64K
}

# recorded_mount NAME 'CREDITS SIGNING OPTION...' JOBS SIZE...
recorded_mount() {
  local name=$1 capture=$OUT/$1.pcap settings
  read -ra settings <<<"$2"
  in_guest start_capture
  check "$name: mounts" in_guest mount_cifs "$SERVER_ADDRESS" "${settings[@]}"
  check "$name: $3 jobs write and read ${*:4}" in_guest file_workload "$KSMBD_DIRECTORY" "${@:3}"
  check "$name: unmounts" in_guest unmount_cifs
  in_guest stop_capture "$capture"
  expect_verdict "$name: the capture" "conforms $(linux_faults)" "$capture"
  check "$name: our engine carries the same payload and conforms" replay "$capture" same
}

# The client offers to reassemble more than its receives can hold. This goes last, as the mount may stay hung.
long_read() {
  local capture=$OUT/long-read.pcap verdict=conforms payload=same
  in_guest start_capture
  check "long read: mounts, signed, with 10 credits" in_guest mount_cifs "$SERVER_ADDRESS" 10 signed
  in_guest start_reader
  within 20 check_fault B4 124 "long read: 64 KiB arrive" in_guest finish reader
  if ((STATUS == 0)); then
    in_guest unmount_cifs
  else
    verdict="inconclusive stall reassembly-exceeds-receives" payload=more
  fi
  in_guest stop_capture "$capture"
  expect_verdict "long read: the capture agrees" "$verdict $(linux_faults)" "$capture"
  check "long read: our engine delivers all of it and conforms" replay "$capture" "$payload"
}

mount_and_unload() {
  mount_cifs "$SERVER_ADDRESS" 255 unsigned
  unmount_cifs
  stop_ksmbd || true
  ! has_stopped_an_ended_thread || return 4
  within 30 await rmmod cifs
  within 30 await rmmod ksmbd
  [[ ! -d /sys/module/smbdirect ]] || rmmod smbdirect
}

start_reader() {
  head -c 64K /dev/urandom >"$KSMBD_DIRECTORY/long"
  start reader read_long_file
}

read_long_file() {
  dd "if=$MOUNT/long" bs=64K count=1 status=none | cmp - "$KSMBD_DIRECTORY/long"
}

# replay CAPTURE same|more: how much payload our listener must have sent, against ksmbd.
replay() {
  smbdirect compare --json --replay "$1" >"$1.compare.json"
  jq --raw-output '.differences[] | "\(.subject): \(.a) with Linux, \(.b) with ours"' "$1.compare.json"
  jq --exit-status --arg payload "$2" '
    def row($side): (.differences + .same)[] | select(.subject == $side + " payload bytes") | (.b | tonumber) - (.a | tonumber);
    [.b.verdict == "conforms", row("initiator") == 0, (row("listener") | if $payload == "same" then . == 0 else . > 0 end)]
    == [true, true, true]' "$1.compare.json"
}
