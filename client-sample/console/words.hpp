#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "client-sample/console/requests.hpp"
#include "protocol/message/command.hpp"
#include "protocol/message/world_settings.hpp"

/// Commands as people type them: the type, its required values in order, then any others as `key value`.
namespace tumble::console {

using Words = std::vector<std::string>;

/// Splits at spaces, commas, brackets and "=". Double quotes keep a word whole. Word number `max_words` is
/// all the rest of the line as it was typed, without any quotes that enclose the whole of it.
Words split_words(std::string_view line, std::size_t max_words = std::string_view::npos);

Result<Command> parse_command(const Words& words);
/// The first word is "input".
Result<SetInput> parse_input(const Words& words);
/// `keys` is the rest of a `create` line: a world's settings, or a `scene` with its `seed` and its `params` in JSON.
Result<MatchOptions> parse_creation(std::string name, std::string_view keys);

struct Usage {
    std::string_view name;
    std::string arguments;
};

std::vector<Usage> command_usages();
std::vector<Usage> shape_usages();
std::vector<Usage> joint_usages();
std::vector<Usage> field_usages();
std::string settings_usage();

}  // namespace tumble::console
