/* Uses what is new in version 1.1 of the C API, over UDP. Usage: c HOST:PORT ADMIN_SECRET */

#include <string.h>
#include <tumble.h>

#include "check.h"

#define OK(call) CHECK((call) == TUMBLE_OK)
#define SAME(a, b) (strcmp(a, b) == 0)
#define HAS(text, part) (strstr(text, part) != NULL)
#define NEAR(a, b, tolerance) ((a) - (b) <= (tolerance) && (b) - (a) <= (tolerance))

static TumbleClient* client;
static TumbleRequest request;
static uint32_t notices, notices_read;

static void poll_once(void) {
    OK(tumble_poll(client, 0.002, &notices));
    notices_read = 0;
}

static TumbleNotice next_of_any_kind(void) {
    while (notices_read == notices) poll_once();
    TumbleNotice notice = {.size = sizeof notice};
    OK(tumble_get_notice(client, notices_read++, &notice));
    CHECK(notice.kind != TUMBLE_NOTICE_CLOSED);
    return notice;
}

/* The next notice of that kind. A result is that of the latest request. */
static TumbleNotice next(int32_t kind) {
    for (;;) {
        const TumbleNotice notice = next_of_any_kind();
        if (notice.kind == kind && (kind != TUMBLE_NOTICE_RESULT || notice.request == request)) return notice;
    }
}

static TumbleNotice done(TumbleStatus status) {
    OK(status);
    const TumbleNotice result = next(TUMBLE_NOTICE_RESULT);
    CHECK(SAME(result.text, ""));
    return result;
}

static TumbleBody find(const char* name) {
    TumbleBody body = {.size = sizeof body};
    OK(tumble_find_body(client, name, &body));
    return body;
}

static void look(void) {
    const char* json = NULL;
    OK(tumble_get_world(client, &json));
    CHECK(HAS(json, "\"settings\"") && HAS(json, "\"files\"") && HAS(json, "level.gltf"));
    OK(tumble_get_water(client, &json));
    CHECK(HAS(json, "\"tank\""));
    OK(tumble_get_traits(client, find("belt").id, &json));
    CHECK(HAS(json, "\"surface_velocity\""));
    CHECK(SAME(find("parcel").visual, "prop.glb#Prop") && (find("ghost").flags & TUMBLE_BODY_DISABLED) != 0);

    const TumbleBody car = find("car");
    CHECK((car.flags & (TUMBLE_BODY_VEHICLE | TUMBLE_BODY_GLOBAL)) == TUMBLE_BODY_VEHICLE);
    TumbleVehicle vehicle = {.size = sizeof vehicle};
    OK(tumble_get_vehicle(client, car.id, &vehicle));
    CHECK(vehicle.gear == 1 && NEAR(vehicle.rpm, 900, 100) && vehicle.forward.z == -1);
    CHECK(tumble_get_vehicle(client, find("parcel").id, &vehicle) == TUMBLE_NOT_FOUND);
    TumbleWheel wheels[2] = {{.size = sizeof wheels[0]}};
    uint32_t count = 0;
    OK(tumble_get_wheels(client, car.id, wheels, 2, &count));
    CHECK(count == 4 && wheels[0].radius == 0.5 && wheels[0].width == 0.25 && wheels[1].position.x == 0.75);
    /* Each spring bears 300 kg. */
    CHECK((wheels[1].flags & TUMBLE_WHEEL_GROUNDED) != 0 && NEAR(wheels[1].travel, 0.1, 0.05));
    CHECK(NEAR(wheels[1].steer, 0.25, 0.05) && NEAR(wheels[1].spin, 0, 0.5) && NEAR(wheels[1].slip, 0, 0.3));

    TumbleJoint joints[8] = {{.size = sizeof joints[0]}};
    OK(tumble_get_joints(client, joints, 8, &count));
    uint32_t kinds = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const TumbleJoint* joint = &joints[i];
        kinds |= 1U << joint->kind;
        if (!SAME(joint->name, "servo")) continue;
        CHECK(joint->id != 0 && joint->owner == 0 && joint->a == find("arm").id && joint->b == 0);
        CHECK(NEAR(joint->anchor_a.x, -1, 1e-3) && joint->anchor_b.x == 30);
        CHECK(NEAR(joint->axis_a.z, 1, 1e-3) && NEAR(joint->axis_b.z, 1, 1e-3));
    }
    CHECK(kinds == (1U << TUMBLE_JOINT_BALL | 1U << TUMBLE_JOINT_HINGE | 1U << TUMBLE_JOINT_DISTANCE |
                    1U << TUMBLE_JOINT_GENERIC));
    const TumbleNotice mount = done(
        tumble_command(client, "{\"type\": \"joint_state\", \"joint\": \"mount\", \"axis\": \"angular_y\"}", &request));
    CHECK(mount.position > 0 && NEAR(mount.speed, 2, 0.05) && NEAR(mount.force, 20, 2) && NEAR(mount.torque, 0, 1));
    CHECK(mount.moment == 0);
}

static TumbleSession get_session(void) {
    TumbleSession session = {.size = sizeof session};
    OK(tumble_get_session(client, &session));
    return session;
}

static void predict(void) {
    /* A late press is withdrawn, or comes unpredicted, so it dashes until a prediction is confirmed. */
    const TumbleInput input = {.size = sizeof input, .pressed = 1, .axes = {0.5, 0, 0, 0}};
    uint64_t predicted = 0;
    TumbleNotice dash = {0};
    OK(tumble_set_input(client, &input));
    while (dash.kind != TUMBLE_NOTICE_EVENT_CONFIRMED) {
        const TumbleNotice notice = next_of_any_kind();
        if (notice.event_kind != TUMBLE_NOTICE_CONTROL_EVENT) continue;
        dash = notice;
        if (dash.event_status == TUMBLE_EVENT_PREDICTED) predicted = dash.event_id;
        if (dash.event_status == TUMBLE_EVENT_UNPREDICTED || dash.event_status == TUMBLE_EVENT_WITHDRAWN)
            OK(tumble_set_input(client, &input));
    }
    CHECK(dash.event_status == TUMBLE_EVENT_CONFIRMED && dash.event_id > 0 && dash.event_id <= predicted);
    CHECK(SAME(dash.name, "dash") && SAME(dash.text, "far"));

    const TumbleSession session = get_session();
    CHECK((session.flags & TUMBLE_SESSION_PREDICTING) != 0 && SAME(session.prediction_problem, ""));
    CHECK(session.input_tick > session.draw_tick && session.interpolation_delay > 0 && session.speed > 0);
    TumbleBody own = {.size = sizeof own};
    OK(tumble_get_body(client, dash.body, &own));
    CHECK((own.flags & TUMBLE_BODY_PREDICTED) != 0 && own.ground == find("floor").id && own.ground_normal.y > 0.99);
    CHECK((own.flags & TUMBLE_BODY_RECONCILED) == 0 || own.correction < 0.5);

    TumbleMemoryEntry entries[4] = {{.size = sizeof entries[0]}};
    uint32_t count = 0;
    OK(tumble_get_memory(client, entries, 4, &count));
    CHECK(count == 4 && SAME(entries[0].key, "grounded") && entries[0].kind == TUMBLE_MEMORY_BOOLEAN);
    CHECK(SAME(entries[3].key, "ticks") && entries[3].kind == TUMBLE_MEMORY_INTEGER);
    OK(tumble_find_memory(client, "lean", entries));
    CHECK(entries[0].kind == TUMBLE_MEMORY_NUMBER && entries[0].value == 0.5);
}

static void change(void) {
    done(tumble_send_message(client, "borrow", "car ghost", &request));
    done(tumble_drive(client, find("car").id, 0, -1, 1, 1, &request));
    TumbleWheel wheel = {.size = sizeof wheel};
    uint32_t count = 0;
    while (wheel.steer > -0.4) {
        poll_once();
        OK(tumble_get_wheels(client, find("car").id, &wheel, 1, &count));
    }
    OK(tumble_command(client, "{\"type\": \"set\", \"body\": \"ghost\", \"enabled\": true}", NULL));
    CHECK(next(TUMBLE_NOTICE_BODY_CHANGED).code == TUMBLE_CHANGE_EDIT &&
          (find("ghost").flags & TUMBLE_BODY_DISABLED) == 0);
    OK(tumble_command(client, "{\"type\": \"set_tag\", \"body\": \"ghost\", \"tag\": \"seen\"}", NULL));
    CHECK(next(TUMBLE_NOTICE_BODY_CHANGED).code == TUMBLE_CHANGE_LABEL);
    OK(tumble_send_message(client, "drain", NULL, NULL));
    CHECK(!HAS(next(TUMBLE_NOTICE_WATER).json, "tank"));
    OK(tumble_send_message(client, "draw", NULL, NULL));
    CHECK(HAS(next(TUMBLE_NOTICE_DEBUG_LINES).json, "\"color\""));
    OK(tumble_send_message(client, "match", "final", NULL));
    CHECK(SAME(next(TUMBLE_NOTICE_WORLD_DELETED).name, "final") && SAME(next(TUMBLE_NOTICE_JOINED).name, "final"));
}

static void administer(void) {
    const TumbleMatch match = {.size = sizeof match,
                               .flags = TUMBLE_MATCH_SEEDED,
                               .name = "side",
                               .scene = "match",
                               .params = "{\"mode\": \"solo\"}",
                               .seed = 3};
    done(tumble_create_match(client, &match, &request));
    done(tumble_control_world(client, "{\"name\": \"side\", \"action\": \"step\", \"ticks\": 1}", &request));
    const TumbleJoin terms = {.size = sizeof terms, .flags = TUMBLE_JOIN_OBSERVE | TUMBLE_JOIN_NO_WHEELS};
    OK(tumble_join(client, "side", &terms, NULL));
    next(TUMBLE_NOTICE_JOINED);
    const char* value = NULL;
    while (tumble_get_value(client, "terms", &value) != TUMBLE_OK) next(TUMBLE_NOTICE_VALUE);
    CHECK(SAME(value, "solo 3"));

    OK(tumble_get_statistics(client, NULL));
    CHECK(HAS(next(TUMBLE_NOTICE_STATISTICS).json, "\"clients\""));
    OK(tumble_list_clients(client, NULL));
    CHECK(HAS(next(TUMBLE_NOTICE_CLIENTS).json, "\"sample\""));
    OK(tumble_kick(client, 99, "nobody has that id", &request));
    CHECK(!SAME(next(TUMBLE_NOTICE_RESULT).text, ""));
}

int main(int argc, char** argv) {
    CHECK(argc == 3 && tumble_abi_version() >= TUMBLE_ABI_VERSION && TUMBLE_ABI_VERSION >= 0x00010001);
    const TumbleOptions options = {.size = sizeof options,
                                   .flags = TUMBLE_CONNECT_NO_SMOOTHING,
                                   .timeout = 60,
                                   .name = "sample",
                                   .admin_secret = argv[2],
                                   .prediction_radius = 1,
                                   .smoothing = 0.2,
                                   .snap_distance = 3,
                                   .max_predicted = 8,
                                   .simulated_round_trip = 0.02,
                                   .simulated_jitter = 0.001,
                                   .simulated_loss = 0};
    OK(tumble_connect(argv[1], &options, &client));
    const TumbleJoin terms = {.size = sizeof terms,
                              .flags = TUMBLE_JOIN_PREDICT | TUMBLE_JOIN_EVENTS_EVERYWHERE | TUMBLE_JOIN_DEBUG_LINES,
                              .min_impulse = 0.5,
                              .skipped_events = 1U << (TUMBLE_NOTICE_TRIGGER_ENTER - TUMBLE_NOTICE_CONTACT_BEGIN)};
    OK(tumble_join(client, "main", &terms, NULL));
    next(TUMBLE_NOTICE_JOINED);
    look();
    predict();
    change();
    administer();
    tumble_destroy(client);
    return 0;
}
