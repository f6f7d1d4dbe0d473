/*
 * The client of the Tumble physics server, for C99 and for anything that can call C. docs/c-api.md is its manual.
 *
 * - A function that returns TumbleStatus gives TUMBLE_OK, or else a code and a message in tumble_last_error().
 * - A struct that starts with `size` may grow. Zero it and set `size` to its sizeof. Zero is every field's default.
 * - Text is UTF-8 and ends with a zero byte. What you pass is copied. What you get is never null, and lasts until the
 *   client's next tumble_poll() or tumble_destroy().
 * - There are no callbacks and no threads. A client may be used by any thread, but by one at a time.
 * - Units are SI and radians. Axes are right-handed, with Y up.
 */
#ifndef TUMBLE_H
#define TUMBLE_H

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming) */

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The major version in the high 16 bits, and the minor in the low. A minor version only adds. */
#define TUMBLE_ABI_VERSION 0x00010000

/* The library's own TUMBLE_ABI_VERSION. */
uint32_t tumble_abi_version(void);

/* The release, such as "0.1.0". It lasts for ever. */
const char* tumble_version(void);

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
const char* tumble_last_error(void);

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
    TUMBLE_CONNECT_TCP = 1,         /* Instead of UDP. */
    TUMBLE_CONNECT_TLS = 2,         /* On TCP. A token or `ca_file` turns it on too. */
    TUMBLE_CONNECT_NO_RESUME = 4,   /* A lost link closes the client. */
    TUMBLE_CONNECT_EARLY_EVENTS = 8 /* Events are told on arrival, and not when their tick is drawn. */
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
} TumbleOptions;

/*
 * Starts connecting to "HOST", "HOST:PORT" or "[IPv6]:PORT", or with a null address to the token's servers. It blocks
 * only to look up a name. `options` may be null. Requests can be made at once: they arrive once each, in order. A
 * server that refuses or cannot be reached gives TUMBLE_NOTICE_CLOSED.
 */
TumbleStatus tumble_connect(const char* address, const TumbleOptions* options, TumbleClient** client);

/* Delivers what was sent and says goodbye. Keep polling until TUMBLE_NOTICE_CLOSED. */
TumbleStatus tumble_close(TumbleClient* client);

/* Frees a client, or does nothing with null. One that is open says goodbye, and does not wait for that to arrive. */
void tumble_destroy(TumbleClient* client);

enum { TUMBLE_STATE_CONNECTING = 0, TUMBLE_STATE_CONNECTED = 1, TUMBLE_STATE_CLOSING = 2, TUMBLE_STATE_CLOSED = 3 };
enum { TUMBLE_ROLE_SPECTATOR = 0, TUMBLE_ROLE_PLAYER = 1, TUMBLE_ROLE_ADMIN = 2 };
enum {
    TUMBLE_SESSION_JOINED = 1,   /* All that was in view on joining has come. */
    TUMBLE_SESSION_RESUMING = 2, /* The link is lost, and requests wait for it. */
    TUMBLE_SESSION_PAUSED = 4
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
    const char* input_refusal; /* Why the latest input drove nothing, or "". */
} TumbleSession;

TumbleStatus tumble_get_session(const TumbleClient* client, TumbleSession* session);

/* ---- Polling ---- */

/* Each kind names the fields that it sets. The rest are zero or "". Skip a kind that you do not know. */
enum {
    TUMBLE_NOTICE_CLOSED = 1, /* code (TUMBLE_CLOSE_...), text. It comes once, last. */
    TUMBLE_NOTICE_JOINED = 2, /* tick, name. It answers a join that was not refused. */
    /* request, tick, text (why it was refused, or ""), json. Also `body` for a spawn, `joint` for a new joint, and
       body, t, point and normal for a cast that hit. */
    TUMBLE_NOTICE_RESULT = 3,
    TUMBLE_NOTICE_MESSAGE = 4, /* name (the topic), text (the data). From the world's rules. */
    TUMBLE_NOTICE_VALUE = 5,   /* name (the key), text ("" if the key is gone). */
    TUMBLE_NOTICE_WORLDS = 6,  /* json. It answers tumble_list_worlds(). */
    /* These two set name if the server has moved the player. The client then joins that world by itself. */
    TUMBLE_NOTICE_WORLD_DELETED = 7,  /* The client is in no world. */
    TUMBLE_NOTICE_WORLD_REPLACED = 8, /* The client is in no world, but a new one of that name can be joined. */

    /* These set body and name. Joining, leaving or losing a world removes every body, with no notice for each. */
    TUMBLE_NOTICE_BODY_SPAWNED = 20, /* It is new, has come into view, or was there on joining. */
    TUMBLE_NOTICE_BODY_CHANGED = 21, /* It was edited or labelled, or its large shape has come. */
    TUMBLE_NOTICE_BODY_DESPAWNED = 22,
    TUMBLE_NOTICE_BODY_LEFT_VIEW = 23,

    /* These set tick, body (the older one, or the trigger), other and json. */
    TUMBLE_NOTICE_CONTACT_BEGIN = 40, /* Also point, normal (from body to other), speed and impulse. */
    TUMBLE_NOTICE_CONTACT_END = 41,
    TUMBLE_NOTICE_TRIGGER_ENTER = 42,
    TUMBLE_NOTICE_TRIGGER_EXIT = 43,
    TUMBLE_NOTICE_JOINT_BREAK = 44, /* Also joint. */
    TUMBLE_NOTICE_OUT_OF_BOUNDS = 45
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
    const char* json; /* The whole notice, as one line of JSON. */
} TumbleNotice;

/*
 * Sends and receives for that many seconds, or with 0 does what is ready. Call it every frame: nothing happens in
 * between. It replaces the last poll's notices, and gives how many there are now. `notices` may be null.
 */
TumbleStatus tumble_poll(TumbleClient* client, double seconds, uint32_t* notices);

/* Notices count from 0, in the order that they happened. Only tumble_poll() and tumble_destroy() change them. */
TumbleStatus tumble_get_notice(const TumbleClient* client, uint32_t index, TumbleNotice* notice);

/* ---- Worlds ---- */

enum {
    TUMBLE_JOIN_NO_EVENTS = 1,
    TUMBLE_JOIN_VELOCITIES = 2, /* Velocities are sent, and not estimated from positions. */
    TUMBLE_JOIN_PLAIN = 4       /* States are not packed: they are finer, and take several times the bytes. */
};

typedef struct TumbleJoin {
    uint32_t size;
    uint32_t flags;     /* TUMBLE_JOIN_... */
    double view_radius; /* 0 is the whole world. */
    TumbleVec3 view_center;
    uint64_t budget; /* Bytes a second: 0 for no cap, or at least 4,000. */
} TumbleJoin;

/* A null world is "main". `terms` may be null. */
TumbleStatus tumble_join(TumbleClient* client, const char* world, const TumbleJoin* terms, TumbleRequest* request);
TumbleStatus tumble_leave(TumbleClient* client, TumbleRequest* request);

/* The view follows `body`, or if that is 0 stays at `center`, where null is the origin. */
TumbleStatus tumble_set_view(TumbleClient* client, double radius, const TumbleVec3* center, TumbleId body,
                             TumbleRequest* request);
TumbleStatus tumble_list_worlds(TumbleClient* client, TumbleRequest* request);

/* `settings` is the "world" object of a scene file, or null. It does not join the world. */
TumbleStatus tumble_create_world(TumbleClient* client, const char* name, const char* settings, TumbleRequest* request);

/* ---- Commands. Each runs at the world's next tick, and is answered by TUMBLE_NOTICE_RESULT. ---- */

/* Any command or query as a scene file has it, such as {"type": "torque", "body": "wheel", "torque": [0, 5, 0]}. */
TumbleStatus tumble_command(TumbleClient* client, const char* json, TumbleRequest* request);

/* `json` is a body as a scene file has it. A position, rotation or velocity that is not null replaces its own. */
TumbleStatus tumble_spawn(TumbleClient* client, const char* json, const TumbleVec3* position,
                          const TumbleQuat* rotation, const TumbleVec3* velocity, TumbleRequest* request);
TumbleStatus tumble_despawn(TumbleClient* client, TumbleId body, TumbleRequest* request);

/* A null point is the centre of mass. */
TumbleStatus tumble_impulse(TumbleClient* client, TumbleId body, const TumbleVec3* impulse, const TumbleVec3* point,
                            TumbleRequest* request);
TumbleStatus tumble_force(TumbleClient* client, TumbleId body, const TumbleVec3* force, const TumbleVec3* point,
                          uint32_t ticks, TumbleRequest* request);

/* What is null stays as it is. */
TumbleStatus tumble_set(TumbleClient* client, TumbleId body, const TumbleVec3* position, const TumbleQuat* rotation,
                        const TumbleVec3* velocity, const TumbleVec3* angular_velocity, TumbleRequest* request);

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

TumbleStatus tumble_ray_cast(TumbleClient* client, const TumbleRay* ray, TumbleRequest* request);

/* To the world's rules. The result has their reason if they refuse it. `data` may be null. */
TumbleStatus tumble_send_message(TumbleClient* client, const char* topic, const char* data, TumbleRequest* request);

/* ---- Input ---- */

typedef struct TumbleInput {
    uint32_t size;
    uint32_t held;    /* One bit for each button that is down. The game gives the buttons and `aim` their meaning. */
    uint64_t pressed; /* One bit for each button that acts once, of which there are 32. */
    TumbleId body;    /* The one to drive. 0 is the player's own character. */
    TumbleVec3 move;  /* A character's velocity, or the force on a dynamic body. */
    TumbleVec3 aim;
    double jump; /* m/s upward, once. */
} TumbleInput;

/* Polling sends it for each tick until it is replaced, but `pressed` and `jump` for only one. */
TumbleStatus tumble_set_input(TumbleClient* client, const TumbleInput* input);

/* ---- What the client knows, as of the last poll ---- */

enum { TUMBLE_MOTION_DYNAMIC = 0, TUMBLE_MOTION_STATIC = 1, TUMBLE_MOTION_KINEMATIC = 2 };
enum {
    TUMBLE_BODY_TRIGGER = 1,
    TUMBLE_BODY_CHARACTER = 2,
    TUMBLE_BODY_ASLEEP = 4,
    TUMBLE_BODY_GROUNDED = 8,
    TUMBLE_BODY_DISABLED = 16 /* It is out of the simulation. A game usually hides it. */
};

/* Its state is interpolated to the session's `draw_tick`. */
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
} TumbleBody;

TumbleStatus tumble_get_body(const TumbleClient* client, TumbleId id, TumbleBody* body);
TumbleStatus tumble_find_body(const TumbleClient* client, const char* name, TumbleBody* body);

/*
 * Gives how many bodies there are, and fills in the oldest that fit. Set the `size` of the first alone. With a capacity
 * of 0, `bodies` may be null.
 */
TumbleStatus tumble_get_bodies(const TumbleClient* client, TumbleBody* bodies, uint32_t capacity, uint32_t* count);

/* As a scene file has it. A large shape is TUMBLE_NOT_FOUND until its TUMBLE_NOTICE_BODY_CHANGED. */
TumbleStatus tumble_get_shape(TumbleClient* client, TumbleId body, const char** json);

/* From the world's key-value state. */
TumbleStatus tumble_get_value(const TumbleClient* client, const char* key, const char** value);

/* The keys count from 0, in the order of their bytes. Past the last it gives TUMBLE_NOT_FOUND. */
TumbleStatus tumble_get_key(const TumbleClient* client, uint32_t index, const char** key);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

#endif
