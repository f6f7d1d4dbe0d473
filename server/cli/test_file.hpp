#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "server/sim/scene.hpp"

namespace tumble::server {

/// `name` is empty for a file's top level. An error has its file and line.
using TestReporter = std::function<void(const std::string& name, const Result<void>& outcome)>;

/// Runs a file's top level, and then each `test.case` whose name holds `filter`. The top level is reported only if it
/// fails, or if the file has no cases and so is itself the test.
void run_test_file(const Script& script, std::string_view filter, const TestReporter& report);

}  // namespace tumble::server
