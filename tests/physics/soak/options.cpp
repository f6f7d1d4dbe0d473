#include "tests/physics/soak/options.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "tests/physics/soak/families.hpp"
#include "tests/physics/soak/laws.hpp"

namespace tumble::physics::soak {
namespace {

template <class T>
T parse_number(std::string_view text, T least, T most) {
    T value{};
    const std::string digits(text);
    const char* const end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, value);
    if (error == std::errc{} && stop == end && value >= least && value <= most) return value;
    throw std::invalid_argument(std::string(text) + " is not a number from " + std::to_string(least) + " to " +
                                std::to_string(most));
}

template <class List>
std::string names_in(const List& list) {
    std::string names;
    for (const auto& item : list) names.append(names.empty() ? "" : " ").append(item.name);
    return names;
}

template <class List>
std::string parse_name(std::string_view text, const List& list) {
    if (std::ranges::any_of(list, [&](const auto& item) { return item.name == text; })) return std::string(text);
    throw std::invalid_argument(std::string(text) + " is not one of: " + names_in(list));
}

}  // namespace

Options parse_options(std::span<const std::string_view> arguments) {
    Options options;
    int numbers = 0;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string_view word = arguments[i];
        const auto value = [&] {
            if (++i == arguments.size()) throw std::invalid_argument(std::string(word) + " needs a value");
            return arguments[i];
        };
        if (word == "--family") {
            options.family = parse_name(value(), families());
        } else if (word == "--law") {
            options.law = parse_name(value(), law_labels);
        } else if (word == "--out") {
            options.folder = value();
        } else if (word == "--threads") {
            options.threads = parse_number(value(), 1U, 1024U);
        } else if (word == "--leniency") {
            options.leniency = parse_number(value(), 1e-6, 1e6);
        } else if (word == "--refine") {
            options.refinement = parse_number(value(), 1, 10);
        } else if (word == "--no-shrink") {
            options.shrink = false;
        } else if (word == "--verbose") {
            options.verbose = true;
        } else if (word == "--help") {
            options.help = true;
        } else if (word.starts_with('-') || numbers == 2) {
            throw std::invalid_argument("unknown argument " + std::string(word));
        } else if (numbers++ == 0) {
            options.count = parse_number(word, 1U, 1'000'000U);
        } else {
            options.first = parse_number(word, 0U, 4'000'000'000U);
        }
    }
    return options;
}

std::string usage() {
    return R"(Usage: physics_soak [N [FIRST]] [OPTION...]

Holds N random scenes (1,000), from the seed FIRST (1) on, to the laws of mechanics. It shrinks the first failure of
each family and law, prints it as a scene file, and ends with a table. The status is 1 if any scene fails.

  --family NAME   run N seeds of this family, and skip the others
  --law NAME      report only this law
  --no-shrink     shrink nothing, and print no scenes
  --out FOLDER    write every failure there as a scene file, and print no scenes
  --verbose       print the size and the tick of every violation
  --leniency X    multiply every tolerance by X (1)
  --refine K      multiply every tick rate by K (1), to see which failures come from the length of a tick
  --threads N     by default, one for each core

Families: )" +
           names_in(families()) + "\nLaws: " + names_in(law_labels) + "\n";
}

}  // namespace tumble::physics::soak
