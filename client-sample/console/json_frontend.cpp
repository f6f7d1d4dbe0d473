#include <unordered_map>

#include "client-sample/console/frontend.hpp"
#include "protocol/json/lines.hpp"
#include "protocol/json/read.hpp"
#include "protocol/json/write.hpp"
#include "protocol/message/descriptions.hpp"

namespace tumble::console {
namespace {

class JsonFrontend final : public Frontend {
public:
    JsonFrontend(Client& client, RequestTracker& requests, Terminal& terminal)
        : client_(client), requests_(requests), terminal_(terminal) {
        client.on.status = [this](const WorldStatus& status) { show_move(status); };
        client.on.event = [this](const Event& event) { show_event(event); };
        client.on.control_event = [this](const ControlEvent& event) { show_event(event); };
        client.on.value = [this](const KeyValue& entry) { show_value(entry); };
        client.on.message = [this](const Custom& message) { show_message(message); };
    }

    void take_line(const Result<std::string>& line) override {
        PendingRequest pending;
        auto request = line.and_then([&](const std::string& text) { return parse_json_request(text, pending.label); });
        if (!request) {
            print_result(pending, {.tick = client_.replica().tick(), .error = request.error().message});
            return;
        }
        if (const auto* command = std::get_if<Command>(&*request)) {
            if (const auto* spawn = std::get_if<Spawn>(command)) pending.name = spawn->body.name;
            if (const auto* prefab = std::get_if<SpawnPrefab>(command)) pending.name = prefab->name;
            if (const auto* add = std::get_if<AddJoint>(command)) pending.name = add->joint.name;
            pending.answer = answer_to(*command);
        }
        pending_.emplace(requests_.send(std::move(*request)), std::move(pending));
    }

    void show_joined(const WorldInfo& /*world*/) override {
        last_shown_tick_.reset();
        show_state(client_.replica().tick());
        for (const auto& [key, value] : client_.replica().values()) show_value({key, value});
    }

    void show_snapshot(Tick tick) override { show_state(tick); }

    void show_result(RequestId request, const CommandResult& result) override {
        if (const auto pending = pending_.extract(request)) print_result(pending.mapped(), result);
    }

private:
    struct PendingRequest {
        json::Label label;
        std::string name;  ///< Of the body or joint to make, which may be gone again by the time of the result.
        Answer answer = Answer::None;
    };

    void print_result(const PendingRequest& pending, const CommandResult& result) {
        if (result.ok() && pending.label.json.empty()) return;
        const auto requested_name = [&](auto /*id*/) { return pending.name; };
        json::write_result(line_, result, pending.label, pending.answer,
                           pending.name.empty() ? names_in(client_) : json::Names{requested_name, requested_name});
        print();
    }

    void show_state(Tick tick) {
        if (!client_.joined() || std::exchange(last_shown_tick_, tick) == tick) return;
        json::begin_state(line_, tick, std::nullopt);
        const json::Names names = names_in(client_);
        for (const ReplicaBody* body : client_.replica().bodies()) {
            if (body->info.motion != Motion::Static)
                json::add_body(line_, body->info, body->state(), names, body->vehicle());
        }
        json::end_state(line_);
        print();
    }

    template <class AnyKind>
    void show_event(const AnyKind& event) {
        json::write_event(line_, event, names_in(client_));
        print();
    }

    void show_value(const KeyValue& entry) {
        json::write_value(line_, client_.replica().tick(), entry);
        print();
    }

    void show_message(const Custom& message) {
        json::write_message(line_, client_.replica().tick(), message);
        print();
    }

    void show_move(const WorldStatus& status) {
        if (status.moved_to.empty()) return;
        line_ = R"({"type":"moved")";
        json::write_key(line_, "tick", status.tick);
        json::write_key(line_, "world", status.moved_to);
        line_ += "}\n";
        print();
    }

    void print() {
        terminal_.print(line_);
        line_.clear();
    }

    Client& client_;
    RequestTracker& requests_;
    Terminal& terminal_;
    std::unordered_map<RequestId, PendingRequest> pending_;
    std::optional<Tick> last_shown_tick_;
    std::string line_;
};

constexpr auto envelope_keys = reflect::choices("type", "id");

std::string_view type_of(const json::Value& root) {
    const json::Value* type = root.kind() == json::Kind::Object ? root.find("type") : nullptr;
    return type != nullptr && type->kind() == json::Kind::String ? type->string() : "";
}

Check read_request(const json::Value& root, Custom& out) { return json::read(root, out, envelope_keys); }

Check read_request(const json::Value& root, SetInput& out) {
    constexpr auto keys = reflect::choices("move", "aim", "held", "pressed", "jump", "axes", "body");
    if (Check fault = json::check_keys(root, keys, envelope_keys)) return fault;
    if (Check fault = json::read_key(root, "move", out.input.move)) return fault;
    if (Check fault = json::read_key(root, "aim", out.input.aim)) return fault;
    if (Check fault = json::read_key(root, "held", out.input.held)) return fault;
    if (Check fault = json::read_key(root, "pressed", out.input.pressed)) return fault;
    if (Check fault = json::read_key(root, "jump", out.input.jump)) return fault;
    if (Check fault = json::read_key(root, "axes", out.input.axes)) return fault;
    return json::read_key(root, "body", out.body);
}

Check read_request(const json::Value& root, Wait& out) {
    if (Check fault = json::check_keys(root, reflect::choices("seconds"), envelope_keys)) return fault;
    if (root.find("seconds") == nullptr) return Fault{"is required", "seconds"};
    return json::read_key(root, "seconds", out.seconds);
}

template <class T>
Result<Request> read_labelled(const json::Value& root, json::Label& label) {
    T request;
    Check fault = json::read_label(root, label);
    if (!fault) fault = read_request(root, request);
    if (fault) return fail(fault->message());
    return request;
}

}  // namespace

Result<Request> parse_json_request(std::string_view line, json::Label& label) {
    const auto document = json::Document::parse(std::string(line));
    if (!document) return tl::unexpected(document.error());
    const std::string_view type = type_of(document->root());
    if (type == "message") return read_labelled<Custom>(document->root(), label);
    if (type == "input") return read_labelled<SetInput>(document->root(), label);
    if (type == "wait") return read_labelled<Wait>(document->root(), label);
    Command command;
    constexpr std::string_view envelope = "id";
    if (const Check fault = json::read_command(document->root(), {&envelope, 1}, label, command)) {
        return fail(fault->message());
    }
    return command;
}

std::unique_ptr<Frontend> make_json_frontend(Client& client, RequestTracker& requests, Terminal& terminal) {
    return std::make_unique<JsonFrontend>(client, requests, terminal);
}

}  // namespace tumble::console
