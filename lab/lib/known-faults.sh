# shellcheck shell=bash
# What lab/known-faults says of the kernel at hand.

# Prints NAME and SPLAT of each fault that this kernel has.
kernel_faults() {
  local name since before splat _
  while read -r name since before splat _; do
    if [[ $name == [^#]* ]] && { [[ $since == - ]] || kernel_at_least "$since"; } &&
      { [[ $before == - ]] || ! kernel_at_least "$before"; }; then
      echo "$name $splat"
    fi
  done <"$LAB/known-faults"
}

# kernel_has FAULT
kernel_has() {
  grep -q "^$1 " "$LAB/known-faults" || die "lab/known-faults has no fault ${1@Q}"
  [[ $'\n'$(kernel_faults) == *$'\n'"$1 "* ]]
}

# fault_shows FAULT[?] TITLE [DETAIL...]: a check has failed in the way of this fault.
fault_shows() {
  if kernel_has "${1%\?}"; then
    record known "$2" "${1%\?}${3:+; ${*:3}}"
  else
    fail "$2" "${1%\?}, which this kernel should not have${3:+; ${*:3}}"
  fi
}

# fault_is_absent FAULT[?] TITLE [DETAIL...]: with ?, the fault needs luck, so its absence shows no cure.
fault_is_absent() {
  if kernel_has "${1%\?}" && [[ $1 != *\? ]]; then
    record fixed "$2" "$1${3:+; ${*:3}}"
  else
    pass "${@:2}"
  fi
}

# linux_faults [initiator|listener]: the items for what this kernel does wrong when busy, in that role or in both.
linux_faults() {
  local role items=()
  for role in ${1:-initiator listener}; do
    ! kernel_has B3 && ! kernel_has H1 || items+=("last-credit:$role?")
    ! kernel_has B5 || items+=("empty-in-train:$role?")
  done
  echo "${items[*]}"
}

# The item for a fault that only a recording of the client shows.
late_receive() {
  ! kernel_has late-receive || echo "negotiate-receive:initiator?"
}
