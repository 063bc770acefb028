# shellcheck shell=bash disable=SC2034
SUMMARY="smbj in the guest against ksmbd, over verbs"

# shellcheck source=smbj/example.sh
source "$LAB/interop/smbj/example.sh"

scenario() {
  [[ $PROVIDER != siw ]] || CHANNEL=1
  prepare_example 100 300K
  in_guest start_ksmbd
  over_verbs signed
  over_verbs unsigned
}

over_verbs() {
  in_guest start_capture
  within 600 check "$1: the example succeeds" in_guest example "$1" "$1" "$SERVER_ADDRESS" --fabric verbs
  in_guest stop_capture "$OUT/$1.pcap"
  judge_example "$1" "$1"
}
