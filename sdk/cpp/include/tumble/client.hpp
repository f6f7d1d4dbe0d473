#pragma once

// All of tumble::client: the client, and tokens for back ends. docs/clients.md is its manual.

#include "sdk/cpp/network.hpp"
#include "sdk/io/make_token.hpp"
