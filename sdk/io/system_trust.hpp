#pragma once

#include "sdk/io/tls.hpp"

namespace tumble {

/// Makes a client's context trust the certificate authorities that the system does.
void trust_system_authorities(const TlsContext& context);

}  // namespace tumble
