// Writes the JSON Schema of scenes. Keys, types and defaults come from the descriptions that the loader reads by, and
// the words from the comments in the .fbs files.

#include <fstream>
#include <functional>
#include <iostream>
#include <limits>

#include <flatbuffers/idl.h>
#include <flatbuffers/util.h>
#include <nlohmann/json.hpp>

#include "protocol/json/write.hpp"
#include "protocol/message/descriptions.hpp"

namespace tumble {
namespace {

using Json = nlohmann::ordered_json;

/// What no message describes. scene.cpp reads these keys.
constexpr std::string_view outline = R"json({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "$comment": "Written by ./dev build scene_schema. It holds the form of a scene; tumble check also tests ranges and names.",
  "title": "A Tumble scene",
  "description": "A world, and commands to run in it. Units are SI and radians, and the axes right-handed with Y up.",
  "allowComments": true,
  "allowTrailingCommas": true,
  "type": "object",
  "additionalProperties": false,
  "properties": {
    "$schema": {"description": "Where editors find this schema.", "type": ["string", "null"]},
    "version": {"description": "Of the scene format.", "enum": [1, null], "default": 1},
    "rules": {
      "description": "The world's Lua script: a .lua file in or below the scene's folder.",
      "type": ["string", "null"],
      "pattern": "^(?!/)(?!(.*/)?\\.\\./).*[^/]\\.[lL][uU][aA]$"
    }
  }
})json";

constexpr std::string_view command_envelope = R"json({"properties": {
  "tick": {"description": "The state that it runs on.", "type": ["integer", "null"], "minimum": 0, "default": 0},
  "id": {"description": "Asks tumble simulate to print the result.", "type": ["string", "number", "null"]}
}})json";

Json array_of(const Json& item, std::size_t count) {
    return {{"type", "array"}, {"items", item}, {"minItems", count}, {"maxItems", count}};
}

/// A key that is null counts as left out.
Json or_null(Json schema) {
    if (schema.contains("$ref")) return {{"anyOf", {schema, {{"type", "null"}}}}};
    Json& allowed = schema[schema.contains("enum") ? "enum" : "type"];
    if (!allowed.is_array()) allowed = Json::array({allowed});
    allowed.push_back(schema.contains("enum") ? Json() : Json("null"));
    return schema;
}

/// `required` says that a key is, so a description need not.
std::string text_of(const std::vector<std::string>& comment) {
    std::string text;
    for (const std::string& line : comment) text += line;
    constexpr std::string_view needless = " Required.";
    if (const std::size_t at = text.find(needless); at != text.npos) text.erase(at, needless.size());
    return text.erase(0, 1);
}

class SchemaWriter {
public:
    SchemaWriter() {
        std::array<const char*, 2> folders{SCHEMA_FOLDER, nullptr};
        const char* all = R"(include "command.fbs"; include "world_settings.fbs";)";
        if (!parser_.Parse(all, folders.data(), "all.fbs")) throw std::runtime_error(parser_.error_);
    }

    Json scene() {
        Json schema = Json::parse(outline);
        const auto add = [&](const char* key, const char* description, Json value) {
            (schema["properties"][key] = or_null(std::move(value)))["description"] = description;
        };
        add("world", "Its settings.", schema_of<WorldSettings>());
        add("bodies", "Made in this order.", schema_of<std::vector<BodyDef>>());
        add("joints", "Made after the bodies.", schema_of<std::vector<JointDef>>());
        add("fields", "Forces that depend on the state.", schema_of<std::vector<Field>>());
        add("commands", "Each runs at its tick, in file order.", schema_of<std::vector<Command>>());
        schema["definitions"] = definitions_;
        return schema;
    }

private:
    template <class T>
    Json schema_of() {
        if constexpr (reflect::Optional<T>) {
            return schema_of<typename T::value_type>();
        } else if constexpr (reflect::Record<T>) {
            return define(std::string(reflect::description<T>.name), [&] { return record<T>(Json::object()); });
        } else if constexpr (std::is_same_v<T, Command>) {
            return define("command", [&] { return members(T{}, Json::parse(command_envelope)); });
        } else if constexpr (reflect::Union<T>) {
            return define(std::is_same_v<T, Shape> ? "shape" : "field", [&] { return members(T{}, Json::object()); });
        } else if constexpr (reflect::List<T>) {
            return {{"type", "array"}, {"items", schema_of<typename T::value_type>()}};
        } else if constexpr (reflect::Tuple<T>) {
            return array_of(schema_of<typename T::value_type>(), std::tuple_size_v<T>);
        } else if constexpr (std::is_same_v<T, Vec3> || std::is_same_v<T, Quat>) {
            return array_of(schema_of<double>(), sizeof(T) / sizeof(double));
        } else if constexpr (reflect::Reference<T>) {
            return {{"type", Json::array({"string", "integer"})}, {"minimum", 0}};
        } else if constexpr (reflect::Choice<T>) {
            return {{"enum", reflect::description<T>}};
        } else if constexpr (std::is_same_v<T, bool>) {
            return {{"type", "boolean"}};
        } else if constexpr (std::is_unsigned_v<T>) {
            return {{"type", "integer"}, {"minimum", 0}, {"maximum", std::numeric_limits<T>::max()}};
        } else {
            static_assert(std::is_floating_point_v<T> || std::is_same_v<T, std::string>);
            return {{"type", std::is_floating_point_v<T> ? "number" : "string"}};
        }
    }

    /// The name is taken first, since a compound holds shapes.
    Json define(const std::string& name, const std::function<Json()>& make) {
        if (definitions_.emplace(name, nullptr).second) {
            Json made = make();
            definitions_[name] = std::move(made);
        }
        return {{"$ref", "#/definitions/" + name}};
    }

    /// `object` has the keys that lie beside the record's own.
    template <reflect::Record T>
    Json record(Json object) {
        const flatbuffers::StructDef& table = table_of(reflect::description<T>.name);
        object["description"] = text_of(table.doc_comment);
        object["type"] = "object";
        object["additionalProperties"] = false;
        reflect::for_each_field<T>([&]<class Value>(const reflect::Field<T, Value>& field) {
            if constexpr (!std::is_same_v<Value, JointType>) {
                std::string initial;
                constexpr bool nested =
                    reflect::Optional<Value> || reflect::Union<Value> || reflect::Record<Value> || reflect::List<Value>;
                if constexpr (!nested) initial = json::to_text(reflect::defaults<T>().*field.member);
                add_key(object, table, std::string(field.name), schema_of<Value>(), field.required, initial);
            }
        });
        if constexpr (reflect::has_type<T>) return members(reflect::defaults<T>().type, object);
        return object;
    }

    template <class... Members>
    Json members(const std::variant<Members...>& /*any*/, const Json& outer) {
        const auto tagged = [&](std::string_view name) {
            Json object = outer;
            object["properties"]["type"] = {{"description", text_of(table_of(name).doc_comment)}, {"const", name}};
            object["required"].push_back("type");
            return object;
        };
        return {{"anyOf", Json::array({record<Members>(tagged(reflect::description<Members>.name))...})}};
    }

    static void add_key(Json& object, const flatbuffers::StructDef& table, const std::string& name, const Json& value,
                        bool required, const std::string& initial) {
        Json& key = object["properties"][name];
        key["description"] = text_of(table.fields.Lookup(name)->doc_comment);
        // Draft 7 ignores whatever lies beside a "$ref".
        const Json bare = value.contains("$ref") ? Json{{"allOf", Json::array({value})}} : value;
        key.update(required ? bare : or_null(value));
        if (required) object["required"].push_back(name);
        if (!required && !initial.empty()) key["default"] = Json::parse(initial);
    }

    const flatbuffers::StructDef& table_of(std::string_view name) {
        return *parser_.LookupStruct("tumble.wire." +
                                     flatbuffers::ConvertCase(std::string(name), flatbuffers::Case::kUpperCamel));
    }

    flatbuffers::Parser parser_;
    Json definitions_ = Json::object();
};

/// Gives each key of a scene one line.
void print(std::ostream& out, const Json& value, const std::string& indent, bool of_keys) {
    if (!value.is_structured() || (value.is_array() && !value.front().is_object())) {
        out << value;
        return;
    }
    const char* separator = value.is_object() ? "{\n" : "[\n";
    for (const auto& [key, inner] : value.items()) {
        out << std::exchange(separator, ",\n") << indent << "  ";
        if (value.is_object()) out << Json(key) << ": ";
        of_keys ? void(out << inner) : print(out, inner, indent + "  ", key == "properties");
    }
    out << '\n' << indent << (value.is_object() ? '}' : ']');
}

}  // namespace
}  // namespace tumble

int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("usage: write_scene_schema FILE");
    std::ofstream file(argv[1]);
    tumble::print(file, tumble::SchemaWriter().scene(), "", false);
    if (!(file << '\n').flush()) throw std::runtime_error(std::string("cannot write ") + argv[1]);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
