# shellcheck shell=bash disable=SC2034,SC2016
# `lab/run self-test`: checks that `try` reads patches as people have them, and judges them rightly.

# negotiation_patch NAME LINE: writes $SCRATCH/NAME.patch, which puts that line into the listener's negotiation.
negotiation_patch() (
  local file=fs/smb/server/transport_rdma.c function=smb_direct_prepare
  [[ ! -d $KERNEL_SOURCE/fs/smb/smbdirect ]] || file=fs/smb/smbdirect/accept.c function=smbdirect_accept_negotiate_recv_work
  in_new_repository
  rewrite "$file" "$function" '\A.*?\n\n\K' <<<$'\t'"$2"$'\n'
  commit_as_project "smb: $1"
  plain_git format-patch --stdout base >"$SCRATCH/$1.patch"
)

cure_for_b4() (
  in_new_repository
  # shellcheck source=/dev/null
  source "$LAB"/series/*-read-as-it-comes.sh
  edit
  plain_git diff >"$SCRATCH/cure.patch"
)

# tree_after FILE...: prints the snapshot of the source with those patches, or else why there is none.
tree_after() (
  rm -rf "$SCRATCH/patches"
  {
    split_patches "$@"
    apply_patches
  } 2>&1
  echo "$PATCHED_TREE ${TOUCHED[*]}"
)

# reads_as TITLE PATTERN COMMAND...: the command turns the comment's patch into another form.
reads_as() {
  local found
  "${@:3}" <"$SCRATCH/comment.patch" >"$SCRATCH/form"
  found=$(tree_after "$SCRATCH/form") || true
  if [[ $found =~ $2 ]]; then pass "$1"; else fail "$1" "$found"; fi
}

in_an_mbox() {
  printf '%s\n' "From x Thu Jan  1 00:00:00 1970" "Subject: [PATCH 0/1] cover" "" "Words." "---" " a | 1 +" "" \
    "From x Thu Jan  1 00:00:00 1970" "Subject: [PATCH 1/1] it" "Content-Transfer-Encoding: base64" ""
  sed '1,/^$/d' | base64
  printf '%s\n' "" "From x Thu Jan  1 00:00:00 1970" "Subject: Re: [PATCH 1/1] it" "" "How about this on top?" ""
  sed -n '/^diff/,$p' "$SCRATCH/warning.patch"
}

check_reading() {
  local same
  same=$(tree_after "$SCRATCH/comment.patch") || die "$same"
  same=${same##*$'\n'}\$
  reads_as "a plain diff is read" "$same" sed '/^---$/,/^diff/d; 1,/^$/d; /^index /d; /^-- $/,$d'
  reads_as "so is one with CRLF and a byte-order mark" "$same" sed '1s/^/\xef\xbb\xbf/; s/$/\r/'
  reads_as "so is one without its last line end" "$same" perl -0777 -pe 's/\n-- \n.*//s'
  reads_as "so is one whose lines have lost their trailing space" "$same" sed 's/ $//'
  reads_as "so is an mbox with a cover letter, base64 and a reply with a diff" "$same" in_an_mbox
  reads_as "so is one without a/ and b/" "$same" sed -E 's, [ab]/fs/, fs/,g'
  reads_as "so is one with the user's own paths" "$same" sed -E '/^(diff|index) /d; s, [ab]/fs/, /home/me/linux/fs/,'
  reads_as "so is a gzipped one" "$same" gzip
  reads_as "prose is refused" "holds no patch" echo hello
  reads_as "a patch without context is refused" "has no context" perl -0777 -pe 's/^@@ -(\d+).*?^(\+.*?\n).*/@@ -$1,0 +$1 @@\n$2/ms'
  reads_as "a cut patch is refused" "is damaged" sed '/^+\t/,$d'
  reads_as "a patch for another kernel is refused" "does not apply" sed '/^@@/,$s/^ \t/ \tother/'
  reads_as "a patch to the kernel's core is refused" "takes more than a new module" sed -E 's,fs/smb/[a-z]+/,mm/,g'
}

# changes_as CHANGE BEFORE AFTER: the results of one check, with - for none.
changes_as() {
  local TRY_OUT=$SCRATCH side found
  local -A results=([before]=$2 [after]=$3)
  for side in before after; do
    printf '%s\trun\t%s\t\n' "${results[$side]}" '<it>' ok "$COMPLETES" | grep -v ^- >"$TRY_OUT/$side.tsv"
  done
  found=$(changes '.[] | select(.title == "<it>") | .change')
  if [[ $found == "$1" ]]; then pass "$2 and then $3 is $1"; else fail "$2 and then $3 is $1" "it is $found"; fi
}

check_changes() {
  local before
  for before in ok known fixed -; do
    changes_as regressed "$before" FAILED
  done
  changes_as regressed fixed known
  changes_as fixed known fixed
  changes_as fixed FAILED ok
  changes_as fixed FAILED -
  changes_as unchanged FAILED FAILED
  changes_as unchanged known ok
  changes_as unchanged ok known
  changes_as "not run" ok -
}

# unused_are EXPECTED FILE: what try calls unused of all modules, after one run on siw that left this file.
unused_are() {
  local TRY_OUT TRY_RUNS=(run:siw) TOUCHED=(smbdirect ksmbd cifs siw rdma_rxe) found title="a run that leaves $2 has not used $1"
  TRY_OUT=$(mktemp -d "$SCRATCH/used.XXXXXX")
  mkdir "$TRY_OUT/after"
  echo 'CIFS: Attempting to mount' >"$TRY_OUT/after/$2"
  found=$(unused_modules . | paste -sd ' ')
  if [[ $found == "$1" ]]; then pass "$title"; else fail "$title" "it is said of $found"; fi
}

# log_is ok|FAILED TITLE TEXT: the last result for a kernel's log with just this text.
log_is() {
  local OUT=$SCRATCH found
  printf %s "$3" >"$SCRATCH/dmesg.txt"
  found=$(TALLY=/dev/null judge_splats "$SCRATCH/dmesg.txt")
  if [[ ${found##*$'\n'} == "$1 "* ]]; then pass "$2"; else fail "$2" "$found"; fi
}

check_judging() {
  unused_are "smbdirect ksmbd cifs rdma_rxe" other.log
  unused_are "cifs rdma_rxe" ksmbd.log
  unused_are "ksmbd rdma_rxe" dmesg.txt
  log_is ok "a log without a line of SMB passes" '[    0.1] Linux version 6.12.1'
  log_is FAILED "an empty log does not" ''
  log_is FAILED "nor does one with a piece of a splat" '[    0.1] Call Trace:'
}

# tries_as TITLE STATUS PATTERN NAME TRY_OPTION...: the pattern is for the report of the changes.
tries_as() {
  local status=0 out=$LAB/target/self-test/$4
  "$LAB/run" --kernel "$KERNEL_CHOICE" --out "$out" try "${@:5}" "$SCRATCH/$4.patch" >"$SCRATCH/said" 2>&1 </dev/null &
  wait $! || status=$?
  if ((status == $2)) && [[ $(<"$out/changes.txt") =~ $3 ]] && (($(grep -c '<failure' "$out/junit.xml") > 0 == $2)); then
    pass "$1" "$(tail -n 1 "$out/changes.txt")"
  else
    fail "$1" "status $status"
    tail -n 40 "$SCRATCH/said"
  fi
}

self_test() {
  FLAVOUR=smb
  prepare
  negotiation_patch comment '/* This changes nothing. */'
  negotiation_patch warning 'WARN_ON_ONCE(1);'
  check_reading
  check_changes
  build_command_line
  check_judging
  tries_as "a WARN in the negotiation is a regression" 1 'regressed [^:]*: no splat of the kind warning in smb' warning --quick
  if grep -qs 'The kernel reports a warning' "$LAB"/target/self-test/warning/after/*/report.html; then
    pass "the regression has a page"
  else
    fail "the regression has a page" "no report.html tells of the warning"
  fi
  tries_as "a comment changes nothing" 0 $'\n0 fixed, 0 regressed, [0-9]+ unchanged$' comment --quick
  if [[ -d $KERNEL_SOURCE/fs/smb/smbdirect ]]; then
    cure_for_b4
    tries_as "a cure for B4 is a fix" 0 $'after: fixed: B4\n1 fixed, 0 regressed' cure --with cifs-ksmbd:siw
  fi
  sum_up
}
