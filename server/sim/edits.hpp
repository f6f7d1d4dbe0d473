#pragma once

#include "protocol/message/command.hpp"

namespace tumble::server {

/// Whether a `set` changes more than a body's state, `enabled`, tag, data and owner.
bool redefines(const Set& set);

/// `def` with the keys that a `set` gives and removes. A body that is both dynamic and a character is a limp one.
BodyDef with_keys_of(const Set& set, BodyDef def);

}  // namespace tumble::server
