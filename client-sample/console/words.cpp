#include "client-sample/console/words.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "protocol/message/descriptions.hpp"
#include "protocol/message/fault.hpp"
#include "protocol/message/text.hpp"

namespace tumble::console {
namespace {

class WordReader {
public:
    explicit WordReader(const Words& words) : words_(words) {}

    template <class T>
    Result<T> read_all() {
        T value;
        if (const Check fault = read(value)) return fail(fault->message());
        if (!done()) return fail(describe_unknown("key", words_[next_], keys_));
        return value;
    }

    Result<SetInput> read_input() {
        SetInput set;
        Input& input = set.input;
        Check check;
        for (next_ = 1; !done() && !check;) {
            const bool known = read_key("move", input.move, check) || read_key("aim", input.aim, check) ||
                               read_key("held", input.held, check) || read_key("pressed", input.pressed, check) ||
                               read_key("jump", input.jump, check) || read_key("axes", input.axes, check) ||
                               read_key("body", set.body, check);
            if (!known) return fail(describe_unknown("key", words_[next_], keys_));
        }
        if (check) return fail(check->message());
        return set;
    }

    /// `params` is the JSON that was cut out after that key, if any.
    Result<MatchOptions> read_creation(std::string_view params) {
        MatchOptions options{.params = std::string(params)};
        Check check;
        while (!done() && !check) {
            const std::size_t before = next_;
            if (read_key("scene", options.scene, check) || read_key("seed", options.seed, check)) continue;
            keys_.emplace_back("params");
            if (take_key("params")) {
                if (params.empty()) check = Fault{"must be a JSON object", "params"};
                continue;
            }
            check = read(options.settings);
            if (next_ == before) return fail(describe_unknown("key", words_[next_], keys_));
        }
        if (check) return fail(check->message());
        if (!options.scene.empty() && options.settings != WorldSettings{})
            return fail("a scene brings its own settings, so give one or the other");
        return options;
    }

private:
    /// Reads a value if its key comes next, and returns whether it did.
    template <class T>
    bool read_key(std::string_view key, T& out, Check& check) {
        keys_.push_back(key);
        if (!take_key(key)) return false;
        check = inside(key, read(out));
        return true;
    }

    [[nodiscard]] bool done() const { return next_ == words_.size(); }

    /// Whether the next words are that many numbers.
    [[nodiscard]] bool numbers_follow(std::size_t count) const {
        return words_.size() - next_ >= count &&
               std::ranges::all_of(std::span(words_).subspan(next_, count),
                                   [](const std::string& word) { return word.find_first_of("-.0123456789") == 0; });
    }

    template <class T>
    Check read(T& out) {
        if constexpr (reflect::Record<T>) {
            return read_record(out);
        } else if constexpr (reflect::Optional<T>) {
            return read(out.emplace());
        } else if constexpr (reflect::Reference<T>) {
            return read(out.template emplace<std::string>());
        } else if constexpr (std::is_same_v<T, Vec3>) {
            return read_each("X Y Z", {&out.x, &out.y, &out.z});
        } else if constexpr (std::is_same_v<T, Quat>) {
            return read_each("X Y Z W", {&out.x, &out.y, &out.z, &out.w});
        } else if constexpr (reflect::Tuple<T>) {
            return read_tuple(out);
        } else if constexpr (reflect::List<T>) {
            return read_list(out);
        } else {
            return done() ? Fault{"is missing"} : read_word(words_[next_++], out);
        }
    }

    template <reflect::Tuple T>
    Check read_tuple(T& out) {
        if (std::is_same_v<T, Scale> && !numbers_follow(2)) {
            Check check = read(out[0]);
            out.fill(out[0]);
            return check;
        }
        if (std::ranges::none_of(out, [&](auto& item) { return read(item).has_value(); })) return {};
        return Fault{"needs " + std::to_string(out.size()) +
                     (std::is_same_v<T, Axes> ? " of true or false" : " numbers")};
    }

    template <class T>
    Check read_word(const std::string& word, T& out) {
        std::size_t index = 0;
        if constexpr (reflect::Union<T>) {
            if (Check fault = choose("type", word, reflect::member_names<T>, index)) return fault;
            reflect::select_member(out, index);
            return std::visit([&](auto& member) { return read_record(member); }, out);
        } else if constexpr (reflect::Choice<T> || std::is_same_v<T, bool>) {
            Check check = choose("value", word, words_for<T>(), index);
            out = static_cast<T>(index);
            return check;
        } else if constexpr (std::is_same_v<T, std::string>) {
            out = word;
            return {};
        } else if constexpr (std::is_enum_v<T>) {
            std::underlying_type_t<T> id = 0;
            Check check = read_word(word, id);
            out = T{id};
            return check;
        } else {
            const std::optional<T> number = parse_number<T>(word);
            out = number.value_or(0);
            if (number && std::isfinite(out)) return {};
            return Fault{(std::is_integral_v<T> ? "must be a count, not " : "must be a number, not ") + quote(word)};
        }
    }

    template <reflect::Record T>
    Check read_record(T& out) {
        Check check;
        // A motor's speed may also come without its key, before the force.
        if constexpr (std::is_same_v<T, Motor>) check = numbers_follow(2) ? inside("speed", read(out.speed)) : Check{};
        // So may a hull's points.
        if constexpr (std::is_same_v<T, Hull>) check = inside("points", read(out.points));
        if constexpr (std::is_same_v<T, SetMotor>) out.keep_speed = out.keep_max_force = true;
        reflect::for_each_field<T>([&](const auto& field) {
            if (!field.required) keys_.push_back(field.name);
            if (field.required && !check) check = inside(field.name, read(out.*field.member));
        });
        // An unknown key ends this record, since it may belong to the enclosing one.
        for (bool found = true; found && !check;) {
            found = false;
            reflect::for_each_field<T>([&](const auto& field) {
                if (found || field.required || !take_key(field.name)) return;
                found = true;
                if constexpr (std::is_same_v<T, SetMotor>) {
                    if (field.name == "speed") out.keep_speed = false;
                    if (field.name == "max_force") out.keep_max_force = false;
                    if (field.name == "target" && numbers_follow(2))
                        return void(check = inside(field.name, read(out.target_rotation)));
                }
                check = inside(field.name, read(out.*field.member));
            });
        }
        return check;
    }

    /// Takes items for as long as numbers follow, or else one word. Other lists would have no clear end.
    template <reflect::List T>
    Check read_list(T& out) {
        using Item = typename T::value_type;
        if constexpr (reflect::Tuple<Item> || std::is_arithmetic_v<Item>) {
            std::vector<Item> items;
            while (numbers_follow(1)) {
                if (Check fault = read(items.emplace_back())) return inside(items.size() - 1, std::move(fault));
            }
            out = std::move(items);
            return {};
        } else if constexpr (std::is_enum_v<Item> || std::is_same_v<Item, std::string>) {
            return read(out.emplace_back());
        }
        return Fault{"can be given only in a line of JSON"};
    }

    bool take_key(std::string_view key) {
        if (done() || (words_[next_] != key && (words_[next_] != "at" || key != "position"))) return false;
        ++next_;
        return true;
    }

    Check read_each(std::string_view form, std::initializer_list<double*> numbers) {
        for (double* number : numbers) {
            if (read(*number)) return Fault{"needs the numbers " + std::string(form)};
        }
        return {};
    }

    template <class T>
    static constexpr auto words_for() {
        if constexpr (std::is_same_v<T, bool>) {
            return reflect::choices("false", "true");
        } else {
            return reflect::description<T>;
        }
    }

    static Check choose(std::string_view what, std::string_view word, std::span<const std::string_view> known,
                        std::size_t& index) {
        index = static_cast<std::size_t>(std::ranges::find(known, word) - known.begin());
        return index < known.size() ? Check{} : Fault{describe_unknown(what, word, known)};
    }

    const Words& words_;
    std::size_t next_ = 0;
    std::vector<std::string_view> keys_;  ///< The optional keys of every record so far, for suggesting the nearest.
};

template <class T>
std::string placeholder(std::string_view name);

template <reflect::Record T>
std::string arguments_of() {
    std::string required;
    std::string optional;
    reflect::for_each_field<T>([&]<class Value>(const reflect::Field<T, Value>& field) {
        if (field.required) {
            required += ' ' + placeholder<Value>(field.name);
        } else {
            const std::string value = placeholder<Value>(std::is_same_v<Value, std::string> ? field.name : "n");
            optional += " [" + std::string(field.name) + ' ' + value + ']';
        }
    });
    return (required + optional).erase(0, 1);
}

template <class T>
std::string placeholder(std::string_view name) {
    if constexpr (std::is_same_v<T, Vehicle>) {
        return "(JSON only)";
    } else if constexpr (reflect::Record<T>) {
        return arguments_of<T>();
    } else if constexpr (reflect::Optional<T>) {
        return placeholder<typename T::value_type>(name);
    } else if constexpr (reflect::Choice<T>) {
        std::string words;
        for (const std::string_view word : reflect::description<T>) words += '|' + std::string(word);
        return words.erase(0, 1);
    } else if constexpr (std::is_same_v<T, bool>) {
        return "true|false";
    } else if constexpr (std::is_same_v<T, Vec3> || std::is_same_v<T, Quat>) {
        return std::is_same_v<T, Vec3> ? "X Y Z" : "X Y Z W";
    } else if constexpr (std::is_same_v<T, Range>) {
        return "LOW HIGH";
    } else if constexpr (std::is_same_v<T, Scale>) {
        return "X Y Z";
    } else if constexpr (std::is_same_v<T, Axes>) {
        return "true|false true|false true|false";
    } else if constexpr (std::is_same_v<T, std::vector<RemovableKey>>) {
        return placeholder<RemovableKey>(name);
    } else if constexpr (std::is_same_v<T, std::vector<PlayerId>> || std::is_same_v<T, std::vector<std::string>>) {
        return std::is_same_v<T, std::vector<PlayerId>> ? "N" : "NAME";
    } else if constexpr (reflect::List<T>) {
        if (std::is_arithmetic_v<typename T::value_type>) return "N...";
        if (std::is_same_v<T, SharedList<Point>>) return "X Y Z...";
        return std::is_same_v<T, SharedList<Triangle>> ? "I J K..." : "(JSON only)";
    } else if constexpr (reflect::Reference<T>) {
        return std::is_same_v<T, BodyRef> ? "BODY" : "JOINT";
    } else {
        std::string capitals(name);
        for (char& letter : capitals) letter = static_cast<char>(std::toupper(letter));
        return capitals;
    }
}

/// Trims blanks, and then removes the enclosing quotes if the text has no other quotes.
std::string_view bare_text(std::string_view text) {
    constexpr std::string_view blanks = " \t\r";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    return text.starts_with('"') && text.find('"', 1) == text.size() - 1 ? text.substr(1, text.size() - 2) : text;
}

template <class... Members>
std::vector<Usage> usages_of(std::type_identity<std::variant<Members...>> /*union*/) {
    return {{reflect::description<Members>.name, arguments_of<Members>()}...};
}

}  // namespace

Words split_words(std::string_view line, std::size_t max_words) {
    constexpr std::string_view separators = " \t\r,=[]()";
    Words words;
    while (words.size() + 1 < max_words) {
        const std::size_t start = line.find_first_not_of(separators);
        if (start == line.npos) return words;
        const std::size_t quotes = line[start] == '"' ? 1 : 0;
        line.remove_prefix(start + quotes);
        words.emplace_back(line.substr(0, line.find_first_of(quotes > 0 ? "\"" : separators)));
        line.remove_prefix(std::min(words.back().size() + quotes, line.size()));
    }
    words.emplace_back(bare_text(line));
    return words;
}

Result<Command> parse_command(const Words& words) { return WordReader(words).read_all<Command>(); }
Result<SetInput> parse_input(const Words& words) { return WordReader(words).read_input(); }

Result<MatchOptions> parse_creation(std::string name, std::string_view keys) {
    const std::size_t open = keys.find('{', keys.find("params"));
    const std::size_t close = keys.rfind('}');
    const bool has_json = open < close && close != keys.npos;
    const std::string_view params = has_json ? keys.substr(open, close + 1 - open) : "";
    const Words words = split_words(std::string(keys).replace(has_json ? open : 0, params.size(), " "));
    Result<MatchOptions> options = WordReader(words).read_creation(params);
    if (options) options->name = std::move(name);
    return options;
}

std::vector<Usage> command_usages() { return usages_of(std::type_identity<Command>{}); }
std::vector<Usage> shape_usages() { return usages_of(std::type_identity<Shape>{}); }
std::vector<Usage> joint_usages() { return usages_of(std::type_identity<JointType>{}); }
std::vector<Usage> field_usages() { return usages_of(std::type_identity<Field>{}); }
std::string settings_usage() { return arguments_of<WorldSettings>(); }

}  // namespace tumble::console
