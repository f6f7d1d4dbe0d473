/*
 * The client of the Tumble physics server, for C99 and for anything that can call C. docs/c-api.md is its manual.
 *
 * - A function that returns TumbleStatus gives TUMBLE_OK, or else a code and a message in tumble_last_error().
 * - A struct that starts with `size` may grow. Zero it and set `size` to its sizeof. Zero is every field's default.
 * - Text is UTF-8 and ends with a zero byte. What you pass is copied. What you get is never null, and lasts until the
 *   client's next tumble_poll() or tumble_destroy().
 * - There are no callbacks and no threads. A client may be used by any thread, but by one at a time.
 * - A function with a `capacity` gives how many items there are, and fills in the first that fit. Set the `size` of the
 *   first alone. With a capacity of 0, the array may be null.
 * - JSON that you get is as a scene file has it, so a key that has its default may be left out.
 * - Units are SI and radians. Axes are right-handed, with Y up.
 */
#ifndef TUMBLE_H
#define TUMBLE_H

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming) */

#include <stdint.h>

/* Only the library's own build defines TUMBLE_EXPORTS. Functions have C's default calling convention. */
#if defined(_WIN32) && defined(TUMBLE_EXPORTS)
#define TUMBLE_API __declspec(dllexport)
#elif defined(_WIN32)
#define TUMBLE_API __declspec(dllimport)
#elif defined(__GNUC__)
#define TUMBLE_API __attribute__((visibility("default")))
#else
#define TUMBLE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The major version in the high 16 bits, and the minor in the low. A minor version only adds. */
#define TUMBLE_ABI_VERSION 0x00010001

/* The library's own TUMBLE_ABI_VERSION. */
TUMBLE_API uint32_t tumble_abi_version(void);

/* The release, such as "0.2.0". It lasts for ever. */
TUMBLE_API const char* tumble_version(void);

typedef int32_t TumbleStatus;
enum {
    TUMBLE_OK = 0,
    TUMBLE_BAD_ARGUMENT = 1,
    TUMBLE_NOT_FOUND = 2,
    TUMBLE_CLOSED = 3,      /* The client is closing or closed, so it sends nothing. */
    TUMBLE_UNSUPPORTED = 4, /* A field or a flag is newer than this library. */
    TUMBLE_FAILED = 5       /* Memory or the system failed. Destroy the client. */
};

/* Why this thread's latest failed call failed. It lasts until the thread's next failure. */
TUMBLE_API const char* tumble_last_error(void);

typedef struct TumbleClient TumbleClient;

/* Identifies a body, a joint or a player. 0 is no body, no joint, or the server. */
typedef uint64_t TumbleId;

/* Pairs a request with its answer. It is never 0. Wherever a function gives one, null may be passed instead. */
typedef uint32_t TumbleRequest;

typedef struct TumbleVec3 {
    double x, y, z;
} TumbleVec3;

typedef struct TumbleQuat {
    double x, y, z, w;
} TumbleQuat;

/* ---- Connecting ---- */

enum {
    TUMBLE_CONNECT_TCP = 1,          /* Instead of UDP. */
    TUMBLE_CONNECT_TLS = 2,          /* On TCP. A token or `ca_file` turns it on too. */
    TUMBLE_CONNECT_NO_RESUME = 4,    /* A lost link closes the client. */
    TUMBLE_CONNECT_EARLY_EVENTS = 8, /* Without prediction, events are told on arrival, and not when drawn. */
    TUMBLE_CONNECT_NO_SMOOTHING = 16 /* Corrections of a prediction are shown at once. */
};

typedef struct TumbleOptions {
    uint32_t size;
    uint32_t flags;             /* TUMBLE_CONNECT_... */
    double timeout;             /* Seconds of silence. 0 is 10. */
    double interpolation_delay; /* Seconds by which drawing trails the snapshots. 0 follows the measured jitter. */
    const char* token;          /* A connect token in base64, for a server with a key. */
    const char* ca_file;        /* The certificates to trust, as a PEM file, in place of the system's. */
    const char* name;           /* name, admin_secret and identity are for an open server. */
    const char* admin_secret;
    const char* identity; /* A secret of at most 64 bytes, by which a restarted server knows the player. */
    /* These four are for worlds that are joined with TUMBLE_JOIN_PREDICT. */
    double prediction_radius; /* Moving bodies this near the driven one are predicted too. 0: only what it touches. */
    double smoothing;         /* Seconds in which what is left of a correction falls to 1/e. 0 is 0.1. */
    double snap_distance;     /* A larger correction is shown at once. 0 is 2. */
    uint64_t max_predicted;   /* The most moving bodies that are simulated, the nearest first. 0 is 64. */
    /* These three simulate a bad link, for trying a game out. */
    double simulated_round_trip; /* Seconds. */
    double simulated_jitter;     /* Up to this many seconds more, each way. */
    double simulated_loss;       /* The fraction of datagrams lost, each way. */
} TumbleOptions;

/*
 * Starts connecting to "HOST", "HOST:PORT" or "[IPv6]:PORT", or with a null address to the token's servers. It blocks
 * only to look up a name. `options` may be null. Requests can be made at once: they arrive once each, in order. A
 * server that refuses or cannot be reached gives TUMBLE_NOTICE_CLOSED.
 */
TUMBLE_API TumbleStatus tumble_connect(const char* address, const TumbleOptions* options, TumbleClient** client);

/* Delivers what was sent and says goodbye. Keep polling until TUMBLE_NOTICE_CLOSED. */
TUMBLE_API TumbleStatus tumble_close(TumbleClient* client);

/* Frees a client, or does nothing with null. One that is open says goodbye, and does not wait for that to arrive. */
TUMBLE_API void tumble_destroy(TumbleClient* client);

enum { TUMBLE_STATE_CONNECTING = 0, TUMBLE_STATE_CONNECTED = 1, TUMBLE_STATE_CLOSING = 2, TUMBLE_STATE_CLOSED = 3 };
enum { TUMBLE_ROLE_SPECTATOR = 0, TUMBLE_ROLE_PLAYER = 1, TUMBLE_ROLE_ADMIN = 2 };
enum {
    TUMBLE_SESSION_JOINED = 1,   /* All that was in view on joining has come. */
    TUMBLE_SESSION_RESUMING = 2, /* The link is lost, and requests wait for it. */
    TUMBLE_SESSION_PAUSED = 4,
    TUMBLE_SESSION_PREDICTING = 8 /* The driven body is being predicted. */
};

typedef struct TumbleSession {
    uint32_t size;
    uint32_t flags; /* TUMBLE_SESSION_... */
    int32_t state;  /* TUMBLE_STATE_... */
    int32_t role;   /* TUMBLE_ROLE_... */
    TumbleId player;
    TumbleId driven;   /* The body that its input drives, as the server last reported. */
    double round_trip; /* Seconds. */
    double tick_rate;
    double server_tick; /* The fractional tick that the server is estimated to be at. */
    double draw_tick;   /* The fractional tick that bodies are given at. */
    uint64_t bytes_received;
    uint64_t bytes_sent;
    const char* world;
    const char* input_refusal;      /* Why the latest input drove nothing, or "". */
    const char* prediction_problem; /* Names a failing control function or an engine version mismatch, or is "". */
    double input_tick;          /* The fractional tick that input is stamped with and predicted bodies are given at. */
    double interpolation_delay; /* Seconds. */
    double speed;               /* How fast the world's time passes. Below 1, the server is overloaded. */
} TumbleSession;

TUMBLE_API TumbleStatus tumble_get_session(const TumbleClient* client, TumbleSession* session);

/* ---- Polling ---- */

/* Each kind names the fields that it sets. The rest are zero or "". Skip a kind that you do not know. */
enum {
    TUMBLE_NOTICE_CLOSED = 1, /* code (TUMBLE_CLOSE_...), text. It comes once, last. */
    /* This also sets request, to the join's. After a move, that is a join which the client made by itself. */
    TUMBLE_NOTICE_JOINED = 2, /* tick, name. It answers a join that was not refused. */
    /* request, tick, text (why it was refused, or ""), json. Also `body` for a spawn, `joint` for a new joint, and
       body, t, point and normal for a cast that hit, moment for a cast as drawn, and position, speed, force and
       torque for a joint_state. */
    TUMBLE_NOTICE_RESULT = 3,
    TUMBLE_NOTICE_MESSAGE = 4, /* name (the topic), text (the data). From the world's rules. */
    TUMBLE_NOTICE_VALUE = 5,   /* name (the key), text ("" if the key is gone). */
    TUMBLE_NOTICE_WORLDS = 6,  /* json. It answers tumble_list_worlds(). */
    /* These two set request, which is the join that entered the lost world. They set name if the server has moved the
       player. The client then joins that world by itself. */
    TUMBLE_NOTICE_WORLD_DELETED = 7,  /* The client is in no world. */
    TUMBLE_NOTICE_WORLD_REPLACED = 8, /* The client is in no world, but a new one of that name can be joined. */
    TUMBLE_NOTICE_WATER = 9,          /* json, as tumble_get_water() gives it. The water has changed since joining. */
    TUMBLE_NOTICE_DEBUG_LINES = 10,   /* tick, json. What the rules draw, with TUMBLE_JOIN_DEBUG_LINES. */
    TUMBLE_NOTICE_STATISTICS = 11,    /* json. It answers tumble_get_statistics(). */
    TUMBLE_NOTICE_CLIENTS = 12,       /* json. It answers tumble_list_clients(). A role is TUMBLE_ROLE_... */

    /* These set body and name. Joining, leaving or losing a world removes every body, with no notice for each. */
    TUMBLE_NOTICE_BODY_SPAWNED = 20, /* It is new, has come into view, or was there on joining. */
    TUMBLE_NOTICE_BODY_CHANGED = 21, /* Also code (TUMBLE_CHANGE_...). */
    TUMBLE_NOTICE_BODY_DESPAWNED = 22,
    TUMBLE_NOTICE_BODY_LEFT_VIEW = 23,

    /* Events. These set tick, body (the older one, or the trigger), other, json and the three `event_` fields. */
    TUMBLE_NOTICE_CONTACT_BEGIN = 40, /* Also point, normal (from body to other), speed and impulse. */
    TUMBLE_NOTICE_CONTACT_END = 41,
    TUMBLE_NOTICE_TRIGGER_ENTER = 42,
    TUMBLE_NOTICE_TRIGGER_EXIT = 43,
    TUMBLE_NOTICE_JOINT_BREAK = 44, /* Also joint and point. */
    TUMBLE_NOTICE_OUT_OF_BOUNDS = 45,
    TUMBLE_NOTICE_CONTROL_EVENT = 46, /* Also name ("jump", or what the control script emitted) and text (its data). */

    /* One of these follows each event that was TUMBLE_EVENT_PREDICTED, with the same event_id and that kind's fields.
     */
    TUMBLE_NOTICE_EVENT_CONFIRMED = 60, /* It has happened on the server too, with these values. */
    TUMBLE_NOTICE_EVENT_WITHDRAWN = 61  /* It has not happened on the server. */
};

enum {
    TUMBLE_CHANGE_LABEL = 1, /* Only its tag or data. */
    TUMBLE_CHANGE_EDIT = 2,  /* Any key, its shape included. */
    TUMBLE_CHANGE_SHAPE = 3  /* Its large shape has come. */
};

enum {
    TUMBLE_EVENT_UNPREDICTED = 0,
    TUMBLE_EVENT_PREDICTED = 1,
    TUMBLE_EVENT_CONFIRMED = 2,
    TUMBLE_EVENT_WITHDRAWN = 3
};

enum {
    TUMBLE_CLOSE_LEFT = 0,
    TUMBLE_CLOSE_SERVER_STOPPING = 1,
    TUMBLE_CLOSE_SERVER_FULL = 2,
    TUMBLE_CLOSE_TIMED_OUT = 3,
    TUMBLE_CLOSE_TOO_SLOW = 4,
    TUMBLE_CLOSE_PROTOCOL_ERROR = 5,
    TUMBLE_CLOSE_UNSUPPORTED_VERSION = 6,
    TUMBLE_CLOSE_CONNECTION_LOST = 7,
    TUMBLE_CLOSE_REFUSED = 8,
    TUMBLE_CLOSE_KICKED = 9
};

typedef struct TumbleNotice {
    uint32_t size;
    int32_t kind; /* TUMBLE_NOTICE_... */
    TumbleRequest request;
    int32_t code;
    uint64_t tick;
    TumbleId body;
    TumbleId other;
    TumbleId joint;
    TumbleVec3 point;
    TumbleVec3 normal;
    double t; /* From 0 at the start of a cast to 1 at its end. */
    double speed;
    double impulse;
    const char* name;
    const char* text;
    const char* json;     /* The whole notice, as one line of JSON. */
    int32_t event_kind;   /* TUMBLE_NOTICE_... It differs from `kind` only if the event is confirmed or withdrawn. */
    int32_t event_status; /* TUMBLE_EVENT_... */
    uint64_t event_id;    /* Counts up from 1 with TUMBLE_JOIN_PREDICT, and is otherwise 0. */
    double moment;        /* The fractional tick that the server made the cast at. */
    double position;      /* A joint's angle, travel or length. */
    double force;
    double torque;
} TumbleNotice;

/*
 * Sends and receives for that many seconds, or with 0 does what is ready. Call it every frame: nothing happens in
 * between. It replaces the last poll's notices, and gives how many there are now. `notices` may be null.
 * It also advances the prediction, so set the input before it, and get the bodies after it.
 */
TUMBLE_API TumbleStatus tumble_poll(TumbleClient* client, double seconds, uint32_t* notices);

/* Notices count from 0, in the order that they happened. Only tumble_poll() and tumble_destroy() change them. */
TUMBLE_API TumbleStatus tumble_get_notice(const TumbleClient* client, uint32_t index, TumbleNotice* notice);

/* ---- Worlds ---- */

enum {
    TUMBLE_JOIN_NO_EVENTS = 1,
    TUMBLE_JOIN_VELOCITIES = 2,         /* Velocities are sent, and not estimated from positions. */
    TUMBLE_JOIN_PLAIN = 4,              /* States are not packed: they are finer, and take several times the bytes. */
    TUMBLE_JOIN_PREDICT = 8,            /* The driven body, and what it touches, are given ahead of the server. */
    TUMBLE_JOIN_EVENTS_EVERYWHERE = 16, /* Events of bodies that are out of view come too. */
    TUMBLE_JOIN_OBSERVE = 32,           /* For admins: the world's rules are not told. */
    TUMBLE_JOIN_DEBUG_LINES = 64,       /* For admins. */
    TUMBLE_JOIN_NO_WHEELS = 128         /* Snapshots leave out vehicles' wheels, which are most of their bytes. */
};

typedef struct TumbleJoin {
    uint32_t size;
    uint32_t flags;     /* TUMBLE_JOIN_... */
    double view_radius; /* 0 is the whole world. */
    TumbleVec3 view_center;
    uint64_t budget;         /* Bytes a second: 0 for no cap, or at least 4,000. */
    double min_impulse;      /* A contact that begins with less is left out, and so is its end. */
    uint64_t skipped_events; /* Bit i, up to 5, leaves out the kind TUMBLE_NOTICE_CONTACT_BEGIN + i. */
} TumbleJoin;

/*
 * A null world is "main". `terms` may be null. The answer is TUMBLE_NOTICE_JOINED, or a refusal. But a join that is cut
 * short while its bodies or shapes are still arriving gets neither. Stop waiting for it at a TUMBLE_NOTICE_JOINED,
 * _WORLD_DELETED or _WORLD_REPLACED, or a leave's success, whose request is at least the join's. Requests count up.
 */
TUMBLE_API TumbleStatus tumble_join(TumbleClient* client, const char* world, const TumbleJoin* terms,
                                    TumbleRequest* request);
TUMBLE_API TumbleStatus tumble_leave(TumbleClient* client, TumbleRequest* request);

/* The view follows `body`, or if that is 0 stays at `center`, where null is the origin. */
TUMBLE_API TumbleStatus tumble_set_view(TumbleClient* client, double radius, const TumbleVec3* center, TumbleId body,
                                        TumbleRequest* request);
TUMBLE_API TumbleStatus tumble_list_worlds(TumbleClient* client, TumbleRequest* request);

/* `settings` is the "world" object of a scene file, or null. It does not join the world. */
TUMBLE_API TumbleStatus tumble_create_world(TumbleClient* client, const char* name, const char* settings,
                                            TumbleRequest* request);

enum { TUMBLE_MATCH_SEEDED = 1 /* `seed` is given. */ };

typedef struct TumbleMatch {
    uint32_t size;
    uint32_t flags; /* TUMBLE_MATCH_... */
    const char* name;
    const char* scene;  /* One of the "scenes" of TUMBLE_NOTICE_WORLDS. */
    const char* params; /* For admins: a JSON object for the rules. */
    uint64_t seed;      /* For admins: seeds the rules' random numbers. */
} TumbleMatch;

/* Creates a world from a scene. It does not join the world. */
TUMBLE_API TumbleStatus tumble_create_match(TumbleClient* client, const TumbleMatch* match, TumbleRequest* request);
TUMBLE_API TumbleStatus tumble_get_statistics(TumbleClient* client, TumbleRequest* request);

/* For admins. `reason` may be null. `json` is such as {"name": "main", "action": "step", "ticks": 10}. */
TUMBLE_API TumbleStatus tumble_list_clients(TumbleClient* client, TumbleRequest* request);
TUMBLE_API TumbleStatus tumble_kick(TumbleClient* client, TumbleId player, const char* reason, TumbleRequest* request);
TUMBLE_API TumbleStatus tumble_control_world(TumbleClient* client, const char* json, TumbleRequest* request);

/* ---- Commands. Each runs at the world's next tick, and is answered by TUMBLE_NOTICE_RESULT. ---- */

/* Any command or query as a scene file has it, such as {"type": "torque", "body": "wheel", "torque": [0, 5, 0]}. */
TUMBLE_API TumbleStatus tumble_command(TumbleClient* client, const char* json, TumbleRequest* request);

/* `json` is a body as a scene file has it. A position, rotation or velocity that is not null replaces its own. */
TUMBLE_API TumbleStatus tumble_spawn(TumbleClient* client, const char* json, const TumbleVec3* position,
                                     const TumbleQuat* rotation, const TumbleVec3* velocity, TumbleRequest* request);
TUMBLE_API TumbleStatus tumble_despawn(TumbleClient* client, TumbleId body, TumbleRequest* request);

/* A null point is the centre of mass. */
TUMBLE_API TumbleStatus tumble_impulse(TumbleClient* client, TumbleId body, const TumbleVec3* impulse,
                                       const TumbleVec3* point, TumbleRequest* request);
TUMBLE_API TumbleStatus tumble_force(TumbleClient* client, TumbleId body, const TumbleVec3* force,
                                     const TumbleVec3* point, uint32_t ticks, TumbleRequest* request);

/* What is null stays as it is. */
TUMBLE_API TumbleStatus tumble_set(TumbleClient* client, TumbleId body, const TumbleVec3* position,
                                   const TumbleQuat* rotation, const TumbleVec3* velocity,
                                   const TumbleVec3* angular_velocity, TumbleRequest* request);

/* Sets a vehicle's controls until the next such command. Unlike input, it is not predicted. Positive steers left. */
TUMBLE_API TumbleStatus tumble_drive(TumbleClient* client, TumbleId body, double throttle, double steer, double brake,
                                     double handbrake, TumbleRequest* request);

enum {
    TUMBLE_RAY_TRIGGERS = 1,
    TUMBLE_RAY_AS_DRAWN = 2 /* Lag compensation: it meets the bodies where this client is drawing them. */
};

typedef struct TumbleRay {
    uint32_t size;
    uint32_t flags; /* TUMBLE_RAY_... */
    TumbleVec3 from;
    TumbleVec3 to;
    TumbleId ignore;
    uint64_t mask; /* The layers that it meets, of which there are 32. 0 is all. */
} TumbleRay;

TUMBLE_API TumbleStatus tumble_ray_cast(TumbleClient* client, const TumbleRay* ray, TumbleRequest* request);

/* To the world's rules. The result has their reason if they refuse it. `data` may be null. */
TUMBLE_API TumbleStatus tumble_send_message(TumbleClient* client, const char* topic, const char* data,
                                            TumbleRequest* request);

/* ---- Input ---- */

typedef struct TumbleInput {
    uint32_t size;
    uint32_t held;    /* One bit for each button that is down. The game gives the buttons and `aim` their meaning. */
    uint64_t pressed; /* One bit for each button that acts once, of which there are 32. */
    TumbleId body;    /* The one to drive. 0 is the player's own character or vehicle. */
    /* A character's velocity, or the force on a dynamic body. For a vehicle, from 0 to 1: -z is the throttle, +z is
       reverse, x steers right, +y brakes and -y is the handbrake. */
    TumbleVec3 move;
    TumbleVec3 aim;
    double jump;    /* m/s upward, once. */
    double axes[4]; /* From -1 to 1. The game gives them their meaning. */
} TumbleInput;

/* Polling sends it for each tick until it is replaced, but `pressed` and `jump` for only one. */
TUMBLE_API TumbleStatus tumble_set_input(TumbleClient* client, const TumbleInput* input);

/* ---- What the client knows, as of the last poll ---- */

enum { TUMBLE_MOTION_DYNAMIC = 0, TUMBLE_MOTION_STATIC = 1, TUMBLE_MOTION_KINEMATIC = 2 };
enum {
    TUMBLE_BODY_TRIGGER = 1,
    TUMBLE_BODY_CHARACTER = 2,
    TUMBLE_BODY_ASLEEP = 4,
    TUMBLE_BODY_GROUNDED = 8,
    TUMBLE_BODY_DISABLED = 16, /* It is out of the simulation. A game usually hides it. */
    TUMBLE_BODY_VEHICLE = 32,
    TUMBLE_BODY_GLOBAL = 64, /* It is in every view. */
    TUMBLE_BODY_PREDICTED = 128,
    TUMBLE_BODY_RECONCILED = 256 /* The last poll compared its prediction with the server's news: see `correction`. */
};

/* Its state is the one to draw: predicted and smoothed, or else interpolated to the session's `draw_tick`. */
typedef struct TumbleBody {
    uint32_t size;
    uint32_t flags; /* TUMBLE_BODY_... */
    TumbleId id;
    TumbleId owner;
    int64_t motion; /* TUMBLE_MOTION_... */
    double mass;
    TumbleVec3 position;
    TumbleQuat rotation;
    TumbleVec3 velocity;
    TumbleVec3 angular_velocity;
    const char* name;
    const char* tag;
    const char* data;
    const char* visual; /* What to draw in place of its shape, or "". */
    TumbleId ground;    /* What a grounded character stands on. */
    TumbleVec3 ground_normal;
    double correction; /* How far the last poll's news moved a predicted body, before smoothing. */
} TumbleBody;

TUMBLE_API TumbleStatus tumble_get_body(const TumbleClient* client, TumbleId id, TumbleBody* body);
TUMBLE_API TumbleStatus tumble_find_body(const TumbleClient* client, const char* name, TumbleBody* body);

/* Oldest first. It allocates only when there are more bodies than ever before. */
TUMBLE_API TumbleStatus tumble_get_bodies(const TumbleClient* client, TumbleBody* bodies, uint32_t capacity,
                                          uint32_t* count);

/* As a scene file has it. A large shape is TUMBLE_NOT_FOUND until its TUMBLE_NOTICE_BODY_CHANGED. */
TUMBLE_API TumbleStatus tumble_get_shape(TumbleClient* client, TumbleId body, const char** json);

/* A JSON object of its other keys. Without TUMBLE_JOIN_PREDICT, only `enabled` and the layout of `vehicle` are sent. */
TUMBLE_API TumbleStatus tumble_get_traits(TumbleClient* client, TumbleId body, const char** json);

typedef struct TumbleVehicle {
    uint32_t size;
    int32_t gear; /* From 1 up, or -1 for reverse. 0 without an engine. */
    double rpm;
    TumbleVec3 forward; /* In the body's frame, in which up is +Y. */
} TumbleVehicle;

enum { TUMBLE_WHEEL_GROUNDED = 1 };

typedef struct TumbleWheel {
    uint32_t size;
    uint32_t flags;      /* TUMBLE_WHEEL_... */
    TumbleVec3 position; /* Its centre in the body's frame, with the spring as it is now. */
    double radius;
    double width;
    double travel; /* How far its spring is compressed. */
    double steer;  /* Positive is left. */
    double spin;   /* In rad/s. Positive rolls forward. */
    double slip;   /* How fast the tyre slides over the ground. */
} TumbleWheel;

/* Both are as of the body's own state. A body without TUMBLE_BODY_VEHICLE is TUMBLE_NOT_FOUND. */
TUMBLE_API TumbleStatus tumble_get_vehicle(const TumbleClient* client, TumbleId body, TumbleVehicle* vehicle);
TUMBLE_API TumbleStatus tumble_get_wheels(const TumbleClient* client, TumbleId body, TumbleWheel* wheels,
                                          uint32_t capacity, uint32_t* count);

enum {
    TUMBLE_JOINT_FIXED = 0,
    TUMBLE_JOINT_BALL = 1,
    TUMBLE_JOINT_HINGE = 2,
    TUMBLE_JOINT_SLIDER = 3,
    TUMBLE_JOINT_DISTANCE = 4,
    TUMBLE_JOINT_GENERIC = 5
};

/* Each anchor and axis is in its own body's frame. An axis is zero if the joint has none. */
typedef struct TumbleJoint {
    uint32_t size;
    int32_t kind; /* TUMBLE_JOINT_... */
    TumbleId id;
    TumbleId owner;
    TumbleId a;
    TumbleId b; /* 0 is the world. */
    TumbleVec3 anchor_a;
    TumbleVec3 anchor_b;
    TumbleVec3 axis_a;
    TumbleVec3 axis_b;
    const char* name;
} TumbleJoint;

/* In order of id. */
TUMBLE_API TumbleStatus tumble_get_joints(const TumbleClient* client, TumbleJoint* joints, uint32_t capacity,
                                          uint32_t* count);

enum { TUMBLE_MEMORY_NUMBER = 0, TUMBLE_MEMORY_INTEGER = 1, TUMBLE_MEMORY_BOOLEAN = 2 };

typedef struct TumbleMemoryEntry {
    uint32_t size;
    int32_t kind; /* TUMBLE_MEMORY_... */
    double value; /* A boolean is 0 or 1. */
    const char* key;
} TumbleMemoryEntry;

/* What the control script keeps for the driven body, predicted if the body is. At most 32 entries, in order of key. */
TUMBLE_API TumbleStatus tumble_get_memory(const TumbleClient* client, TumbleMemoryEntry* entries, uint32_t capacity,
                                          uint32_t* count);
TUMBLE_API TumbleStatus tumble_find_memory(const TumbleClient* client, const char* key, TumbleMemoryEntry* entry);

/* A JSON object that describes the world as it was on joining, with its "settings" and the "files" that it serves. */
TUMBLE_API TumbleStatus tumble_get_world(TumbleClient* client, const char** json);

/* A JSON array of the world's water fields. */
TUMBLE_API TumbleStatus tumble_get_water(TumbleClient* client, const char** json);

/* From the world's key-value state. */
TUMBLE_API TumbleStatus tumble_get_value(const TumbleClient* client, const char* key, const char** value);

/* The keys count from 0, in the order of their bytes. Past the last it gives TUMBLE_NOT_FOUND. */
TUMBLE_API TumbleStatus tumble_get_key(const TumbleClient* client, uint32_t index, const char** key);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

#endif
