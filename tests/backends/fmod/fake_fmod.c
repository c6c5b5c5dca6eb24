/* Fakes those calls of FMOD's Core API that Coir makes through pyfmodex. It makes no sound.
 * It records each call, keeps time when told to, and refuses what FMOD's manual does not allow. */

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OK, NOT_FOUND = 18, FORMAT = 19, HEADER_MISMATCH = 20, INVALID_HANDLE = 30, INVALID_PARAM = 31,
       MEMORY = 38, OUTPUT_DRIVERCALL = 49 };
enum { LOOP = 0x2, TWO_D = 0x8, THREE_D = 0x10, STREAM = 0x80, FROM_MEMORY = 0x800, RAW = 0x1000 };
enum { VERSION = 0x20230, PCM16 = 2, MILLISECONDS = 1, MOST_CHANNELS = 1 << 16 };

typedef struct { float x, y, z; } Vector;
typedef struct { char name[32]; } Group;
typedef struct { int started, group_count; Group groups[8]; } System;
typedef struct { unsigned mode; double seconds; int channels; } Sound;
typedef struct { Sound *sound; unsigned mode; int paused; double at; float pitch, near, far; Vector place; } Channel;
typedef struct { int size; unsigned length, offset; int channels, rate, format; } SoundInfo;

int fake_systems, fake_sounds, fake_channels;
int fake_drivers, fake_version, fake_out_of_memory;

static Channel channels[MOST_CHANNELS]; /* None is used twice, so an old handle stays invalid. */
static int used;
static char record[1 << 20];
static size_t recorded;

static int note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (recorded < sizeof record - 1024) {
        recorded += vsnprintf(record + recorded, 1000, format, arguments);
        recorded += sprintf(record + recorded, "\n");
    }
    va_end(arguments);
    return OK;
}

#define REQUIRE(rule) if (!(rule)) return note("refused %s: %s", __func__, #rule), INVALID_PARAM
#define PLAYING(channel) if (!(channel)->sound) return INVALID_HANDLE

static void end(Channel *channel) {
    channel->sound->channels--;
    channel->sound = NULL;
    fake_channels--;
}

/* The length of a plain WAV or a FLAC, and 0 for any other format. */
static double seconds_of(FILE *file) {
    unsigned char b[44];
    uint32_t bytes_a_second, bytes;
    if (fread(b, sizeof b, 1, file) != 1) return 0;
    if (!memcmp(b, "fLaC", 4))
        return (double)(b[22] << 24 | b[23] << 16 | b[24] << 8 | b[25]) / (b[18] << 12 | b[19] << 4 | b[20] >> 4);
    memcpy(&bytes_a_second, b + 28, 4);
    memcpy(&bytes, b + 40, 4);
    return memcmp(b, "RIFF", 4) ? 0 : (double)bytes / bytes_a_second;
}

/* For the tests */

const char *fake_record(void) { return record; }

void fake_reset(void) {
    record[recorded = 0] = 0;
    fake_drivers = 1, fake_version = VERSION, fake_out_of_memory = 0;
}

void fake_advance(double seconds) {
    for (Channel *c = channels; c < channels + used; c++)
        if (c->sound && !c->paused && (c->at += seconds * c->pitch) >= c->sound->seconds && !(c->mode & LOOP))
            end(c);
}

/* System */

int FMOD_System_Create(System **system, int version) {
    if (version != fake_version) return HEADER_MISMATCH;
    *system = calloc(1, sizeof(System));
    strcpy((*system)->groups[(*system)->group_count++].name, "master");
    fake_systems++;
    return OK;
}

int FMOD_System_GetNumDrivers(System *system, int *count) { return *count = fake_drivers, OK; }

int FMOD_System_SetSoftwareChannels(System *system, int count) {
    REQUIRE(!system->started);
    return note("mixed %d", count);
}

int FMOD_System_Init(System *system, int count, unsigned flags, void *extra) {
    REQUIRE(!system->started && count <= 4095);
    system->started = 1;
    return note("init %d", count);
}

int FMOD_System_CreateChannelGroup(System *system, const char *name, Group **group) {
    REQUIRE(system->started);
    *group = &system->groups[system->group_count++];
    strcpy((*group)->name, name);
    return note("group %s", name);
}

int FMOD_System_GetMasterChannelGroup(System *system, Group **group) {
    REQUIRE(system->started);
    return *group = system->groups, OK;
}

int FMOD_System_Update(System *system) { return fake_drivers ? note("update") : OUTPUT_DRIVERCALL; }

int FMOD_System_Release(System *system) {
    free(system);
    fake_systems--;
    return OK;
}

/* Sound */

int FMOD_System_CreateSound(System *system, const char *data, unsigned mode, SoundInfo *info, Sound **sound) {
    double seconds;
    REQUIRE(system->started);
    if (mode & STREAM) {
        REQUIRE(!(mode & FROM_MEMORY) || (info && info->size && info->length));
        FILE *file = mode & FROM_MEMORY ? fmemopen((void *)data, info->length, "rb") : fopen(data, "rb");
        if (!file) return NOT_FOUND;
        seconds = seconds_of(file);
        fclose(file);
        if (!seconds) return FORMAT;
        note("stream %s %s", mode & FROM_MEMORY ? "memory" : strrchr(data, '/') + 1, mode & LOOP ? "loop" : "once");
    } else {
        REQUIRE(mode & FROM_MEMORY && mode & RAW && info && info->size && info->format == PCM16);
        seconds = info->length / 2.0 / info->channels / info->rate;
        const int16_t *samples = (const int16_t *)data;
        note("sample %g %s %d %d", seconds, mode & LOOP ? "loop" : "once", *samples, samples[info->length / 2 - 1]);
    }
    *sound = malloc(sizeof(Sound));
    **sound = (Sound){mode, seconds, 0};
    fake_sounds++;
    return OK;
}

int FMOD_Sound_Release(Sound *sound) {
    REQUIRE(!sound->channels); /* FMOD would cut those channels off. */
    free(sound);
    fake_sounds--;
    return note("release");
}

int FMOD_System_PlaySound(System *system, Sound *sound, Group *group, int paused, Channel **channel) {
    REQUIRE(used < MOST_CHANNELS && !(sound->mode & STREAM && sound->channels));
    if (fake_out_of_memory) return MEMORY;
    *channel = &channels[used++];
    **channel = (Channel){sound, sound->mode, paused, .pitch = 1, .near = 1, .far = 10000};
    sound->channels++, fake_channels++;
    return note("play %s %s", group->name, paused ? "paused" : "running");
}

/* Channel */

int FMOD_Channel_IsPlaying(Channel *c, int *playing) { PLAYING(c); return *playing = 1, OK; }
int FMOD_Channel_SetPaused(Channel *c, int paused) { PLAYING(c); return note("paused %d", c->paused = paused); }
int FMOD_Channel_SetPitch(Channel *c, float pitch) { PLAYING(c); return note("pitch %g", c->pitch = pitch); }
int FMOD_Channel_SetVolume(Channel *c, float volume) { PLAYING(c); return note("volume %g", volume); }
int FMOD_Channel_SetMode(Channel *c, unsigned mode) { PLAYING(c); return note("mode %#x", c->mode = mode); }
int FMOD_Channel_Stop(Channel *c) { PLAYING(c); return end(c), note("stop"); }

int FMOD_Channel_SetPan(Channel *c, float pan) {
    PLAYING(c);
    REQUIRE(c->mode & TWO_D && -1 <= pan && pan <= 1);
    return note("pan %g", pan);
}

int FMOD_Channel_SetPosition(Channel *c, unsigned position, unsigned unit) {
    PLAYING(c);
    REQUIRE(unit == MILLISECONDS && position / 1000.0 < c->sound->seconds);
    return note("seek %g", c->at = position / 1000.0);
}

int FMOD_Channel_Get3DAttributes(Channel *c, Vector *place, Vector *velocity) {
    PLAYING(c);
    REQUIRE(c->mode & THREE_D);
    return *place = c->place, *velocity = (Vector){0}, OK;
}

int FMOD_Channel_Set3DAttributes(Channel *c, Vector *place, Vector *velocity) {
    PLAYING(c);
    REQUIRE(c->mode & THREE_D && isfinite(place->x) && isfinite(place->y) && isfinite(place->z));
    c->place = *place;
    return note("place %g %g %g", place->x, place->y, place->z + 0.0);
}

int FMOD_Channel_Get3DMinMaxDistance(Channel *c, float *near, float *far) {
    PLAYING(c);
    REQUIRE(c->mode & THREE_D);
    return *near = c->near, *far = c->far, OK;
}

int FMOD_Channel_Set3DMinMaxDistance(Channel *c, float near, float far) {
    PLAYING(c);
    REQUIRE(c->mode & THREE_D && 0 <= near && near <= far && isfinite(far));
    return note("reach %g %g", c->near = near, c->far = far);
}

int FMOD_Channel_Set3DSpread(Channel *c, float angle) {
    PLAYING(c);
    REQUIRE(c->mode & THREE_D && 0 <= angle && angle <= 360);
    return note("spread %g", angle);
}
