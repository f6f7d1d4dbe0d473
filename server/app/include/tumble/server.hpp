#pragma once

// All of tumble::server: the server, and its rules. docs/server.md and docs/rules.md are its manuals.

#include "tumble/app/server.hpp"
