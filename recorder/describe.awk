# Turns the probes' events into the records of docs/reference/recorder.md. No kernel address is passed on.

BEGIN {
  LINKS = 7
  LONGEST_CHAIN = 17
  SEND = 2
  SEND_WITH_INVALIDATE = 9
  WITH_INVALIDATE_FLAG = 4
  sure = 1
  split(handlers, list, " ")
  for (item in list) probed[list[item]] = 1
  records = 0
  write("smbdirect-recording(version=1, started=" started ")")
  gsub(/[^A-Za-z0-9._+~-]/, "_", kernel)
  write("kernel(release=" kernel ", probes=" mechanism ")")
  flush()
}

function write(record) {
  output = output sprintf("#%.0f%s %s\n", records++, sure ? "" : "?", record)
  if (length(output) > 4096) flush()
}

function flush() {
  printf "%s", output
  output = ""
  fflush()
}

function tell(qp, record) {
  write("c" connection[qp] " " record)
}

function vouch(whole,    qp) {
  sure = whole
  if (sure) return
  write("lost()")
  split("", calls)
  split("", depthOf)
  split("", links)
  split("", linksOf)
  split("", waiting)
  split("", creating)
  split("", createdBy)
  for (qp in fresh) fresh[qp] = 0
}

function finish(lost) {
  sure = 1
  write(sprintf("end(lost=%.0f)", lost))
  flush()
}

# Reads an event into `kind', `task' and `field'. A handler's module follows it in brackets.
function parse(event,    count, part, at, equals) {
  split("", field)
  count = split(event, part, " ")
  kind = part[1]
  task = part[2]
  for (at = 3; at <= count; at++) {
    equals = index(part[at], "=")
    if (equals > 0) field[substr(part[at], 1, equals - 1)] = substr(part[at], equals + 1)
  }
  if ("handler" in field && part[count] ~ /^\[(cifs|ksmbd|smbdirect)\]$/) {
    field["module"] = substr(part[count], 2, length(part[count]) - 2)
    sub(/\+.*/, "", field["handler"])
  }
}

function describe(event) {
  parse(event)
  if (kind == "post_receive") postReceive(field["qp"])
  else if (kind == "post_send") postSend(field["qp"], event)
  else if (kind == "link") link(event)
  else if (kind == "returned") returned()
  else if (kind == "received") received(field["qp"])
  else if (kind == "tick") write("tick(uptime=" field["uptime"] ")")
  else if (kind == "sent" || kind == "other_failed") completed(field["qp"])
  else lifecycle()
}

function lifecycle(    qp) {
  if (kind == "create") {
    creating[task] = field["id"]
  } else if (kind == "created") {
    forget(field["qp"])
    if (task in creating) createdBy[task] = field["qp"]
  } else if (kind == "cm_qp_create") {
    if (task in createdBy && field["rc"] == 0) {
      qp = createdBy[task]
      qpOf[creating[task]] = qp
      idOf[qp] = creating[task]
      queues[qp] = "create(sends=" field["send_wr"] ", receives=" field["recv_wr"] ")"
      addresses[qp] = "addresses(local=" field["src"] ", remote=" field["dst"] ")"
      fresh[qp] = sure
    }
    delete creating[task]
    delete createdBy[task]
  } else if (kind == "destroy") {
    if (field["qp"] in connection) tell(field["qp"], "destroy()")
    forget(field["qp"])
  } else if (field["id"] in qpOf) {
    qp = qpOf[field["id"]]
    # rdma_connect may call rdma_connect_locked.
    if (kind != "disconnect" && qp in opening) return
    if (kind != "disconnect") opening[qp] = kind "()"
    if (qp in connection) tell(qp, kind "()")
  }
}

function forget(qp,    key) {
  if (qp in connection) {
    for (key in numberOf) if (index(key, qp SUBSEP) == 1) delete numberOf[key]
  }
  if (qp in idOf) delete qpOf[idOf[qp]]
  delete idOf[qp]; delete queues[qp]; delete addresses[qp]; delete opening[qp]; delete fresh[qp]
  delete connection[qp]; delete owner[qp]; delete receives[qp]; delete sends[qp]
  delete lastReceived[qp]; delete sentUnseen[qp]; delete otherWork[qp]
}

# A queue pair is known to be SMB Direct's by the handler of its receives.
function adopt(qp) {
  if (qp in connection) return
  connection[qp] = ++connections
  owner[qp] = field["module"]
  tell(qp, "open(module=" owner[qp] ")")
  if (qp in addresses) tell(qp, addresses[qp])
  if (fresh[qp] && !(qp in sentUnseen)) tell(qp, queues[qp])
  if (qp in opening) tell(qp, opening[qp])
}

# Calls nest when an interrupt posts. `call' is empty for one that does not concern us.
function enter(call) {
  calls[task, ++depthOf[task]] = call
}

function returned(    level, call, part, count) {
  if (!(task in depthOf)) return
  level = depthOf[task]--
  call = calls[task, level]
  delete calls[task, level]
  if (split(call, part, " ") > 0 && part[1] in connection) {
    if (part[2] == "chain") {
      tell(part[1], "missing(cause=chain)")
      fresh[part[1]] = 0
    } else if (part[2] != "other") {
      tell(part[1], part[2] "-posted(n=" part[3] ", result=" field["result"] ")")
    } else if (field["result"] != 0) {
      tell(part[1], "other-refused(result=" field["result"] ")")
    }
  }
  delete waiting[task, level]
  if (level > 1) return
  for (count = split(linksOf[task], part, " "); count > 0; count--) delete links[task, part[count]]
  delete linksOf[task]
  delete depthOf[task]
}

function postReceive(qp,    number) {
  if (!("module" in field)) return enter("")
  adopt(qp)
  if (!((field["module"] ":" field["handler"]) in probed)) {
    tell(qp, "missing(cause=handler)")
    return enter("")
  }
  if (field["next"] != "0x0" || field["count"] != 1) {
    tell(qp, "missing(cause=chain)")
    return enter("")
  }
  measure(owner[qp] " in", field["address"], field["low"])
  number = numberOf[qp, field["cqe"]] = sprintf("%.0f", ++receives[qp])
  tell(qp, "receive(n=" number ", size=" field["size"] ")")
  enter(qp " receive " number)
}

function isSend() {
  return field["opcode"] == SEND || field["opcode"] == SEND_WITH_INVALIDATE
}

function postSend(qp, event) {
  if (!(qp in connection)) {
    if (qp in queues) sentUnseen[qp] = 1
    enter("")
  } else if (!isSend()) {
    if (!(qp in otherWork)) tell(qp, "other-work()")
    otherWork[qp] = 1
    enter(qp " other")
  } else {
    enter(qp " chain")
    waiting[task, depthOf[task]] = event
    assemble()
  }
}

# The links of a chain come as events of their own, before or after its head.
function link(event,    key) {
  key = field["base"] "+" field["depth"]
  if (!((task, key) in links)) linksOf[task] = linksOf[task] " " key
  links[task, key] = event
  if (task in depthOf && (task, depthOf[task]) in waiting) assemble()
}

function assemble(    level, chain, count, base, key, qp, at, number) {
  level = depthOf[task]
  parse(chain[count = 1] = waiting[task, level])
  qp = field["qp"]
  while (field["next"] != "0x0") {
    if ((count - 1) % LINKS == 0) base = field["next"]
    key = base "+" (count - 1) % LINKS
    if (count == LONGEST_CHAIN || !((task, key) in links)) return
    parse(chain[++count] = links[task, key])
    if (!isSend()) return
  }
  delete waiting[task, level]
  for (at = 1; at <= count; at++) {
    parse(chain[at])
    number = send(qp, count - at)
  }
  calls[task, level] = qp " send " number
}

# Only a response is longer than 20 bytes. Anywhere else the bytes beyond would be payload.
function headerSize(qp, bytes, response,    size) {
  size = response && fresh[qp] ? 32 : 20
  return bytes < size ? bytes : size
}

function send(qp, more,    windowSize, bytes, at, number, response) {
  windowSize = unpack(field["window"])
  bytes = 0
  for (at = 0; at < field["count"] + 0; at++) bytes += words[4 * at + 3]
  measure(owner[qp] " out", words[1], field["sges"])
  number = sprintf("%.0f", ++sends[qp])
  if (field["cqe"] != "0x0") numberOf[qp, field["cqe"]] = number
  response = number == 1 && qp in opening && opening[qp] == "accept()"
  tell(qp, "send(n=" number (more > 0 ? ", more=" more : "") sprintf(", length=%.0f", bytes) \
    ", header=" header(owner[qp] " out", windowSize, headerSize(qp, words[3] + 0, response)) \
    (field["opcode"] == SEND_WITH_INVALIDATE ? ", token=" field["token"] : "") ")")
  return number
}

# Returns the number of the work request that completes, or 0 if its post was not seen.
function claim(qp,    number) {
  number = (qp, field["cqe"]) in numberOf ? numberOf[qp, field["cqe"]] : 0
  delete numberOf[qp, field["cqe"]]
  return number
}

function received(qp,    number, response) {
  if (!("module" in field)) return
  adopt(qp)
  number = claim(qp)
  # One handler may pass its completion on to another.
  if (number == 0 && lastReceived[qp] == field["cqe"]) return
  lastReceived[qp] = field["cqe"]
  if (field["status"] != 0) return tell(qp, "receive-failed(status=" field["status"] ")")
  response = number == 1 && qp in opening && opening[qp] == "connect()"
  tell(qp, "received(n=" number ", length=" field["bytes"] ", header=" \
    header(owner[qp] " in", unpack(field["window"]), headerSize(qp, field["bytes"] + 0, response)) \
    (int(field["flags"] / WITH_INVALIDATE_FLAG) % 2 ? ", token=" field["token"] : "") ")")
}

function completed(qp) {
  if (!(qp in connection)) return
  if (kind == "other_failed") tell(qp, "other-failed(status=" field["status"] ")")
  else tell(qp, "sent(n=" claim(qp) ", status=" field["status"] ")")
}
