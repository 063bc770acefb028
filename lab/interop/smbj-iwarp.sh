# shellcheck shell=bash disable=SC2034
SUMMARY="smbj on the host against ksmbd, over the iwarp fabric"
PROVIDERS=(siw)

# shellcheck source=smbj/example.sh
source "$LAB/interop/smbj/example.sh"

scenario() {
  prepare_example 100 65537 1200K
  in_guest start_ksmbd
  over_iwarp signed 2 crc
  over_iwarp unsigned 2 no-crc
  over_iwarp unsigned 1 crc
  over_iwarp signed 1 no-crc
  over_iwarp guest 2 crc 10
}

quick() {
  prepare_example 100 65537
  in_guest start_ksmbd
  # Now and then siw takes a right CRC for a wrong one: see docs/reference/fabrics.md.
  over_iwarp unsigned 2 no-crc
}

# over_iwarp signed|unsigned|guest MPA_REVISION crc|no-crc [CREDITS]
over_iwarp() {
  local name=$1-mpa$2-$3${4:+-$4} options=(--port "$GUEST_RDMA_PORT" --mpa-revision "$2" --credits "${4:-255}")
  local ours=$OUT/$name.pcapng
  [[ $3 == crc ]] || options+=(--no-crc)
  # Short of credit, an older ksmbd puts an empty message inside a train (B5) on some runs.
  local OVERLOOKED=
  if [[ -n ${4:-} ]] && kernel_has B5; then
    OVERLOOKED="empty-in-train:listener? overlooked?"
  fi
  in_guest start_capture
  check "$name: the example succeeds" example "$name" "$1" 127.0.0.1 --capture "$ours" "${options[@]}"
  in_guest stop_capture "$OUT/$name.pcap"
  judge_example "$name" "$1" "$ours"
  check "$name: Wireshark finds that MPA, and as many SMB Direct messages" wireshark_agrees "$ours" "$2" "$3"
}

wireshark_agrees() {
  local decoded=$SCRATCH/decoded flag=False messages
  [[ $3 != crc ]] || flag=True
  tshark -n -r "$1" -o tcp.try_heuristic_first:TRUE -O iwarp_mpa,smb_direct >"$decoded" 2>>"$OUT/tshark.log"
  is 2 "$(grep -c "Revision: $2$" "$decoded")"
  is 2 "$(grep -c "CRC flag: $flag$" "$decoded")"
  messages=$(jq '[.connections[] | select(.title | test("127.0.0.1.*iWARP")) | .messages[]] | add' "$REPORT")
  is "$messages" "$(grep -c '^ *CreditsRequested: ' "$decoded")"
  is 0 "$(grep -c 'Bad CRC32' "$decoded")"
  [[ $3 != crc ]] || grep -q 'Good CRC32' "$decoded"
}
