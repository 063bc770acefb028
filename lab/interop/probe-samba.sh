# shellcheck shell=bash disable=SC2034
SUMMARY="the probe against Samba settings that stand in its way, and a gateway that dies"
PROVIDERS=(siw)

# shellcheck source=lab/interop/probe/results.sh
source "$LAB/interop/probe/results.sh"

# ends_with STATUS WORDS COMMAND...
ends_with() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  echo "status $status: $output"
  ((status == $1)) && [[ $output == *"$2"* ]]
}

scenario() {
  local gateway=127.0.0.1:$HOST_RDMA_PORT
  start_gateway

  start_samba "server signing = mandatory"
  check "a wrong password is named" ends_with 2 STATUS_LOGON_FAILURE \
    smbdirect probe "$gateway" --timeout 60 --user "$SMB_USER" --share "$SMB_SHARE" --password-file - <<<wrong
  check "the probe runs with signing" keep_report signed probe_as_user "$gateway" --timeout 60 \
    --case data.moderate,credits.rationed,offload.read-2
  expect_cases signed 3 <<<"offload.read-2 - not run: the server requires signing"
  check "the probe runs without credentials" keep_report anonymous smbdirect probe "$gateway" --timeout 60 \
    --case data,credits --skip timers
  expect_cases anonymous 20 < <(needing_credentials)
  stop samba

  start_samba "server smb encrypt = required"
  check "a demand for encryption is named" ends_with 2 encryption probe_as_user "$gateway" --timeout 60
  stop samba

  start probe smbdirect probe "$gateway" --case negotiate.padded,negotiate.silence,negotiate.late
  await_line probe '^Waiting'
  stop gateway
  check "the listener's death is named" ends_with 1 "stopped answering" finish probe
}
