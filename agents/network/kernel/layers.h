/* The layers that the networks share, for one position at a time.

   Most inputs are zero, so a dense layer adds up the rows of those that are not. Every sum has one
   order and no fused multiply-add, so every processor gets the same logits. */

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define LANES 16 /* floats in the widest vector: outputs are padded to a multiple */
#define VECTOR 8
#define MOST_DEPTH 16
#define NO_SITE -1
#define NORM_EPSILON 1e-5f

#if defined(__x86_64__) && defined(__GLIBC__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")
#define FOR(index, count) for (ptrdiff_t index = 0; index < (count); index++)

typedef float Vector __attribute__((vector_size(VECTOR * sizeof(float)), aligned(4), may_alias));

typedef struct {
    int inputs, outputs, padded;
    float *weights; /* [inputs + 1, padded], with the bias last */
} Dense;

typedef struct {
    const float *weight, *bias;
} Norm;

typedef struct {
    Dense entry, first[MOST_DEPTH], second[MOST_DEPTH];
    Norm norms[MOST_DEPTH], exit;
    int depth;
} Trunk;

typedef struct {
    const int64_t *at;
    int count, width; /* of all its items, and of a row */
} Indices;

/* One decision, with room for its sums. */
typedef struct {
    const int16_t *raw;
    const float *values;
    const int *actions;
    int count;
    float *logits, *seat_values, *room;
} Work;

INLINE int padded(int size) { return (size + LANES - 1) / LANES * LANES; }

INLINE float *reserve(Work *work, int size) {
    float *start = work->room;
    work->room += padded(size) + LANES;
    return start;
}

INLINE float *copy(float *restrict to, const float *restrict from, int size) {
    FOR(index, size) to[index] = from[index];
    return to + size;
}

INLINE void clear(float *to, int size) { FOR(index, size) to[index] = 0; }

INLINE void add(float *restrict to, const float *restrict from, float factor, int size) {
    FOR(index, size) to[index] += factor * from[index];
}

INLINE void keep_most(float *restrict to, const float *restrict from, int size) {
    FOR(index, size) to[index] = from[index] > to[index] ? from[index] : to[index];
}

INLINE void relu(float *values, int size) {
    FOR(index, size) values[index] = values[index] > 0 ? values[index] : 0;
}

/* Compilers find no good loop for this by themselves. With a constant `size`, the sums stay in
   registers. */
INLINE void dense_columns(const Dense *layer, int first, const int size, const float *inputs,
                          const int *used, int count, float *outputs) {
    const ptrdiff_t stride = layer->padded / VECTOR;
    const Vector *weights = (const Vector *)(layer->weights + first);
    Vector sums[8];
    UNROLLED FOR(part, size / VECTOR) sums[part] = weights[layer->inputs * stride + part];
    FOR(index, count) {
        const float input = inputs[used[index]];
        const Vector *row = weights + used[index] * stride;
        UNROLLED FOR(part, size / VECTOR) sums[part] += input * row[part];
    }
    UNROLLED FOR(part, size / VECTOR) ((Vector *)(outputs + first))[part] = sums[part];
}

/* It writes `padded` outputs. */
VECTORISED static void dense_to(const Dense *layer, const float *inputs, float *outputs) {
    int used[layer->inputs + 1], count = 0, first = 0;
    FOR(index, layer->inputs) {
        uint32_t bits;
        memcpy(&bits, inputs + index, sizeof bits);
        used[count] = (int)index;
        count += bits << 1 != 0;
    }
#define COLUMNS(size)                                    \
    for (; first + size <= layer->padded; first += size) \
    dense_columns(layer, first, size, inputs, used, count, outputs)
    COLUMNS(4 * LANES);
    COLUMNS(3 * LANES);
    COLUMNS(2 * LANES);
    COLUMNS(LANES);
}

INLINE float *dense(Work *work, const Dense *layer, const float *inputs) {
    float *outputs = reserve(work, layer->padded);
    dense_to(layer, inputs, outputs);
    return outputs;
}

INLINE float total(const float *values, int size) {
    float sums[LANES] = {0}, sum = 0;
    int whole = size / LANES * LANES;
    for (int first = 0; first < whole; first += LANES) FOR(lane, LANES) sums[lane] += values[first + lane];
    FOR(lane, LANES) sum += sums[lane];
    FOR(index, size - whole) sum += values[whole + index];
    return sum;
}

INLINE float *norm(Work *work, const Norm *layer, const float *inputs, int size) {
    float *outputs = reserve(work, size), mean = total(inputs, size) / size;
    FOR(index, size) outputs[index] = (inputs[index] - mean) * (inputs[index] - mean);
    float scale = 1 / sqrtf(total(outputs, size) / size + NORM_EPSILON);
    FOR(index, size) outputs[index] = (inputs[index] - mean) * scale * layer->weight[index] + layer->bias[index];
    return outputs;
}

/* `setting`, if there is one, is added to the projection of the inputs. */
VECTORISED static float *trunk(Work *work, const Trunk *layers, const float *inputs,
                               const float *setting) {
    int width = layers->entry.outputs;
    float *hidden = dense(work, &layers->entry, inputs), *room = work->room;
    if (setting) add(hidden, setting, 1, width);
    FOR(layer, layers->depth) {
        float *inner = dense(work, &layers->first[layer], norm(work, &layers->norms[layer], hidden, width));
        relu(inner, width);
        add(hidden, dense(work, &layers->second[layer], inner), 1, width);
        work->room = room;
    }
    float *features = norm(work, &layers->exit, hidden, width);
    relu(features, width);
    return features;
}

/* Sum the rows of a table, each with its weight. */
INLINE float *pool(float *to, const float *weights, int step, const float *rows, int count, int size) {
    clear(to, size);
    FOR(row, count) if (weights[row * step] != 0) add(to, rows + row * padded(size), weights[row * step], size);
    return to + size;
}

/* The seats that are present come first. */
static void seat_values(Work *work, const float *leads, const float *odds, int players) {
    const float *scores[] = {leads, odds};
    FOR(kind, 2) {
        float most = scores[kind][0], sum = 0, *values = work->seat_values + kind;
        FOR(seat, players) keep_most(&most, scores[kind] + seat, 1);
        FOR(seat, players) sum += values[2 * seat] = expf(scores[kind][seat] - most);
        FOR(seat, players) values[2 * seat] = kind ? values[2 * seat] / sum : values[2 * seat] / sum * players - 1;
    }
}
