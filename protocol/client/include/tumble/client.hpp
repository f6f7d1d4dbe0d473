#pragma once

// All of tumble::client: the client, and tokens for back ends. docs/clients.md is its manual.

#include "tumble/protocol/client/network.hpp"
#include "tumble/protocol/io/make_token.hpp"
