# shellcheck shell=bash
# Debian's Samba on the host: on loopback only, with a configuration and state of its own.

# start_samba [GLOBAL_SETTING...]: serves $SAMBA_DIRECTORY on 127.0.0.1:$SAMBA_PORT. `stop samba` ends it.
# shellcheck disable=SC2120
start_samba() {
  prepare_samba "$@"
  start samba "${SAMBA_COMMAND[@]}"
  await_from samba is_listening "$SAMBA_PORT"
}

# start_gateway [OPTION...]: our gateway on 127.0.0.1:$HOST_RDMA_PORT, in front of Samba. `stop gateway` ends it.
# shellcheck disable=SC2120
start_gateway() {
  start gateway smbdirect gateway --listen "$HOST_RDMA_PORT" --to "$SAMBA_PORT" "$@"
  await_line gateway '^listening'
}

# prepare_samba [GLOBAL_SETTING...]: sets SAMBA_COMMAND to what serves it.
prepare_samba() {
  local state account samba
  samba=$(unpack_package samba usr/sbin/smbd --version) || exit 2
  account=$(id -un)
  state=$(mktemp -d "$SCRATCH/samba.XXXXXX")
  mkdir -p "$SAMBA_DIRECTORY" "$state"/{private,lock,state,cache,pid,ncalrpc}
  echo "$account = $SMB_USER" >"$state/users"
  cat >"$state/smb.conf" <<END
[global]
server role = standalone server
interfaces = 127.0.0.1
bind interfaces only = yes
smb ports = $SAMBA_PORT
disable netbios = yes
load printers = no
disable spoolss = yes
server multi channel support = no
username map = $state/users
private dir = $state/private
lock directory = $state/lock
state directory = $state/state
cache directory = $state/cache
pid directory = $state/pid
ncalrpc dir = $state/ncalrpc
log file = $state/log
$(printf '%s\n' "$@")
[$SMB_SHARE]
path = $SAMBA_DIRECTORY
read only = no
END
  printf '%s\n' "$SMB_PASSWORD" "$SMB_PASSWORD" |
    "$samba/usr/bin/pdbedit" --configfile="$state/smb.conf" --create --password-from-stdin --user="$account" >/dev/null
  # As it ends smbd signals its whole process group, so it must have one of its own. A signal to our
  # group then misses it, and ends its parent, through which we would find it: so it follows its parent.
  SAMBA_COMMAND=(setpriv --pdeathsig TERM setsid --wait \
    "$samba/usr/sbin/smbd" --foreground --no-process-group --debug-stdout --configfile="$state/smb.conf")
}
