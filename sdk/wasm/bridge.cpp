#include "sdk/wasm/bridge.hpp"

#include <memory>

#include <tumble/wire/session_generated.h>

#include "protocol/codec/table.hpp"
#include "protocol/session/descriptions.hpp"
#include "protocol/session/driver_report.hpp"

namespace tumble::wasm {
namespace {

/// Writes what sdk/typescript/src/predict/frame.ts reads. A number is a double, an id has 64 bits, and a text or a
/// FlatBuffer follows its size.
class FrameWriter {
public:
    explicit FrameWriter(std::vector<std::uint8_t>& out) : out_(out) { out.clear(); }

    template <class... Number>
    void numbers(Number... values) {
        (append(static_cast<double>(values)), ...);
    }

    void vector(const Vec3& v) { numbers(v.x, v.y, v.z); }
    void id(BodyId body) { append(body); }
    void text(std::string_view text) { sized(text.data(), text.size()); }

    template <class Record>
    void table(const Record& record) {
        builder_.Clear();
        builder_.Finish(codec::write_table(builder_, record));
        sized(builder_.GetBufferPointer(), builder_.GetSize());
    }

private:
    template <class Value>
    void append(Value value) {
        append(&value, sizeof value);
    }

    void append(const void* data, std::size_t size) {
        const auto* bytes = static_cast<const std::uint8_t*>(data);
        out_.insert(out_.end(), bytes, bytes + size);
    }

    void sized(const void* data, std::size_t size) {
        numbers(size);
        append(data, size);
    }

    std::vector<std::uint8_t>& out_;
    flatbuffers::FlatBufferBuilder builder_;
};

void write_body(FrameWriter& out, const predict::Prediction& prediction, const ReplicaBody& body) {
    const BodyState state = prediction.state(body);
    out.id(body.info.id);
    out.vector(state.position);
    out.numbers(state.rotation.x, state.rotation.y, state.rotation.z, state.rotation.w);
    out.vector(state.velocity);
    out.vector(state.angular_velocity);
    out.numbers(state.asleep, state.grounded);
    if (state.grounded) out.id(state.ground), out.vector(state.ground_normal);
    const std::optional<VehicleState> vehicle = prediction.vehicle(body);
    out.numbers(vehicle.has_value());
    if (vehicle) out.table(*vehicle);
    const std::optional<double> correction = prediction.correction(body.info.id);
    out.numbers(correction.has_value());
    if (correction) out.numbers(*correction);
}

}  // namespace

Result<void> Bridge::take(Bytes bytes, Sender sender, Time now) {
    if (decode_snapshot(bytes, part_)) {
        if (driving_) input_.take(part_);
        return world_.take(part_, now);
    }
    auto message = decode(bytes, sender);
    if (!message) return fail(message.error().error);
    Payload& payload = message->payload;
    if (auto* asked = std::get_if<JoinWorld>(&payload)) asked_ = std::move(*asked);
    if (const auto* status = std::get_if<WorldStatus>(&payload)) world_.take(*status, now);
    if (auto* update = std::get_if<PredictionUpdate>(&payload)) world_.take(*update);
    if (const auto* joined = std::get_if<Joined>(&payload)) {
        // The module is not shown the Welcome. Only in version 1 of the protocol is `engine` 1.
        return world_.enter(message->request, asked_, *joined, joined->engine == 1 ? 1 : protocol_version, now);
    }
    if (auto* changes = std::get_if<Changes>(&payload)) return world_.take(*changes);
    return {};
}

void Bridge::set_input(BodyId body, const Input& input) {
    driving_ = true;
    input_.drive(body);
    input_.set(input);
}

void Bridge::stop_input() {
    driving_ = false;
    // The prediction refers to the sender, so the new one must lie in the same place.
    std::destroy_at(&input_);
    std::construct_at(&input_, world_, Transport::Tcp);
}

Bytes Bridge::advance(Duration round_trip, bool connected, Time now) {
    world_.draw(now);
    const std::optional<Inputs> inputs = input_.update(round_trip, now);
    if (!inputs || !connected) return {};
    input_.sent();
    // encode() would bring in the writers of every other message.
    flatbuffers::FlatBufferBuilder builder;
    const codec::Child payload = codec::write_table(builder, *inputs);
    wire::FinishMessageBuffer(builder, wire::CreateMessage(builder, 0, wire::Payload::Inputs, payload));
    output_.assign(builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize());
    return output_;
}

Bytes Bridge::update() {
    prediction_.update();
    FrameWriter out(output_);
    out.numbers(input_.tick());
    out.id(prediction_.body());
    out.text(prediction_.problem());
    DriverReport report;
    add_memory(report, prediction_.memory());
    out.table(report);

    std::vector<const ReplicaBody*> bodies;
    for (const BodyId id : prediction_.bodies()) {
        if (const ReplicaBody* body = world_.replica().find(id)) bodies.push_back(body);
    }
    out.numbers(bodies.size());
    for (const ReplicaBody* body : bodies) write_body(out, prediction_, *body);

    out.numbers(prediction_.events().size());
    for (const auto& [status, id, event] : prediction_.events()) {
        out.numbers(static_cast<int>(status), id, event.index());
        std::visit([&](const auto& either) { out.table(either); }, event);
    }
    return output_;
}

}  // namespace tumble::wasm
