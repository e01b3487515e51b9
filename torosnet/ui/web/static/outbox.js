// The inputs that have no final delivery yet. `inputs.py` describes them, and their deliveries.

// The computer cuts off a page that sends too much at once.
const MOST_UNSETTLED = 50;

const outbox = {
  // The ids that have been sent on the present connection.
  sent: new Set(),

  add(step, actions, details) {
    memory.outbox.push(Object.assign({ id: randomId(2), step, actions }, details));
  },

  // The inputs of these kinds that the computer's state does not show yet.
  waiting(...kinds) {
    return memory.outbox.filter(
      (input) => kinds.includes(input.actions[0].do) && input.delivery !== "taken",
    );
  },

  remove(isUnwanted) {
    memory.outbox = memory.outbox.filter((input) => !isUnwanted(input));
  },

  send(link, run) {
    for (const input of memory.outbox) {
      if (this.sent.has(input.id) || this.sent.size >= MOST_UNSETTLED) continue;
      this.sent.add(input.id);
      input.run = input.run || run;
      // Saved first: after a reload, the page must know that this may have arrived.
      memory.save();
      link.send({ input });
    }
  },

  // Takes the deliveries, and gives the inputs that were returned.
  settle(deliveries) {
    for (const input of memory.outbox) input.delivery = deliveries[input.id] || input.delivery;
    const isFinal = ({ delivery }) => delivery === "done" || delivery === "returned";
    const final = memory.outbox.filter(isFinal);
    final.forEach(({ id }) => this.sent.delete(id));
    this.remove(isFinal);
    return final.filter(({ delivery }) => delivery === "returned");
  },
};

const isSameRound = (one, other) => one.match === other.match && one.round === other.round;
const isSameStep = (one, other) => isSameRound(one, other) && one.attempt === other.attempt;
