# shellcheck shell=bash
# The steps of cifs-gateway. $PLACE says where the gateway runs: on the host over iwarp, a new one for
# each mount, or in the guest over verbs, where Java starts slowly and one serves all mounts.

gateway_options() {
  OPTIONS=(--timeout 60 --trace "$OUT/traces")
  [[ $NAME != *-strict ]] || OPTIONS+=(--no-overlook-empty-in-train)
}

# Older kernels put empty messages inside their trains (B5) on any busy mount, and our trace notes it.
overlooked() {
  ! kernel_has B5 || echo "overlooked?"
}

start_gateway_on_host() {
  gateway_options
  ADDRESS=$HOST_ADDRESS
  start_gateway --capture "$OUT/gateway.pcapng" "${OPTIONS[@]}" "$@"
}

start_gateway_in_guest() {
  NAME=warm-up
  gateway_options
  ADDRESS=$SERVER_ADDRESS
  in_guest start gateway smbdirect gateway --fabric verbs --listen "$ADDRESS:${RDMA_PORTS[$PROVIDER]}" --to "$HOST_ADDRESS:445" "${OPTIONS[@]}"
  in_guest await_line gateway '^listening'
  # cifs.ko waits 5 s to be accepted, and a JVM under emulation can take longer the first time.
  await in_guest mount_cifs "$ADDRESS" 255 unsigned 2>>"$OUT/warm-up.log"
  in_guest unmount_cifs
  await all_have_ended
  mkdir "$OUT/warm-up"
  mv "$OUT"/traces/* "$OUT/warm-up"
}

all_have_ended() {
  (($(grep -c ': connected$' "$OUT/gateway.log") == $(grep -c ': ended: ' "$OUT/gateway.log")))
}

# begin NAME CREDITS signed|unsigned MOUNT_OPTIONS: mounts, and starts to gather evidence for $CASE.
begin() {
  NAME=$PLACE-$1 CASE=$OUT/$PLACE-$1
  mkdir "$CASE"
  [[ $PLACE == guest ]] || start_gateway_on_host --credits "$2"
  LOGGED=$(wc -l <"$OUT/gateway.log")
  in_guest start_capture
  in_guest mount_cifs "$ADDRESS" "$2" "$3" ${4:+"$4"}
}

collect() {
  if [[ $PLACE == host ]]; then
    stop gateway
    mv "$OUT/gateway.pcapng" "$CASE"
  fi
  tail -n "+$((LOGGED + 1))" "$OUT/gateway.log" >"$CASE/gateway.log"
  mv "$OUT"/traces/* "$CASE"
}

# make_files DIRECTORY 'SIZE...'...: a numbered directory of random files for each job.
make_files() {
  local directory=$1 job size
  shift
  for ((job = 1; job <= $#; job++)); do
    mkdir -p "$directory/$job"
    for size in ${!job}; do
      head -c "$size" /dev/urandom >"$directory/$job/$size"
    done
    (cd "$directory" && cksum "$job"/*) >"$directory/$job.sums"
  done
}

# In the guest. Each job checks what it reads against the host's sums, and writes a copy.
copy_files() {
  local job jobs=()
  cd "$MOUNT/$1/original" || return
  for ((job = 1; job <= $2; job++)); do
    {
      [[ $(cksum "$job"/*) == "$(<"$job.sums")" ]] || die "job $job read other contents than the server has"
      # Or else Samba would be asked to make the copy itself.
      cp --recursive --reflink=never "$job" "$job.sums" ../copy
    } &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do
    wait "$job" || return
  done
}

# In the guest, for one job on a mount with no cache: one small request at a time.
copy_in_step() {
  local file
  cd "$MOUNT/$1/original" || return
  mkdir ../copy/1
  for file in 1/* 1.sums; do
    # On 6.12 a signed read past the end of a file fails.
    dd if="$file" of="../copy/$file" bs=8192 count="$(stat -c %s "$file")" iflag=count_bytes status=none
  done
}

# cifs.ko hides a broken connection by making another, so the log must show just one, ended by it.
served_once() {
  cut -d ' ' -f 2- "$CASE/gateway.log" | diff - <(printf '%s\n' connected "ended: the client closed the connection")
}

# travelled inline|rdma|rdma-invalidate DIRECTORY: the trace shows the files' bytes going both ways, that way.
travelled() {
  local least
  least=$(find "$2" -type f -size +4096c -printf '%s\n' | jq --slurp add)
  jq --null-input --exit-status --compact-output --arg way "$1" --argjson least "$least" '
    reduce inputs as $s ({};
      .[$s.step // ""] += ($s.dataLength // $s.length // 0) | .invalidations += (if $s.invalidate then 1 else 0 end))
    | {ReceiveData, SendData, PostRead, PostWrite, invalidations} | debug
    | if $way == "inline" then .ReceiveData >= $least and .SendData >= $least and .PostRead == null and .PostWrite == null
      else .PostRead >= $least and .PostWrite >= $least and (.invalidations > 0) == ($way == "rdma-invalidate") end
  ' "$CASE"/*.jsonl
}

# carry NAME CREDITS signed|unsigned MOUNT_OPTIONS 'SIZE...'...: a mount with one job for each list of sizes.
carry() {
  local files=$SAMBA_DIRECTORY/$PLACE-$1 count=$(($# - 4)) way=rdma-invalidate
  [[ $4 != *vers=3.0* ]] || way=rdma
  [[ $3 != signed && $4 != *seal* ]] || way=inline
  make_files "$files/original" "${@:5}"
  mkdir "$files/copy"
  begin "${@:1:4}"
  within 1200 check "$NAME: copies files, $count at a time" in_guest "${COPIER:-copy_files}" "$NAME" "$count"
  check "$NAME: unmounts" in_guest unmount_cifs
  check "$NAME: the copies equal the originals" diff --recursive --brief "$files/original" "$files/copy"
  await all_have_ended
  in_guest stop_capture "$CASE/guest.pcap"
  collect
  check "$NAME: one connection, and nothing refused" served_once
  check "$NAME: the data travelled $way" travelled "$way" "$files/original"
  expect_verdict "$NAME: our trace and the captures" "conforms $(overlooked) $(linux_faults initiator)" \
    "$CASE/listener"*.jsonl "$CASE"/*.pcap*
}
