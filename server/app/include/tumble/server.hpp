#pragma once

// All of tumble::server: the server, and its rules. docs/server.md and docs/rules.md are its manuals.

#include "server/app/server.hpp"
