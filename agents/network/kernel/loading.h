/* Finds a network's weights and tables by name, in a dict of contiguous NumPy arrays. */

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    PyObject *arrays; /* which keeps alive all that is pointed to */
    int widest;       /* the most inputs or outputs of a layer */
    int failed;
} Store;

static int has(Store *store, const char *name) {
    return PyDict_GetItemString(store->arrays, name) != NULL;
}

/* Return an array's items, with its first and its last size. */
static const void *find(Store *store, const char *name, const char *suffix, int item_size,
                        int *count, int *width) {
    char key[100];
    Py_buffer view;
    snprintf(key, sizeof key, "%s%s", name, suffix);
    PyObject *array = store->failed ? NULL : PyDict_GetItemString(store->arrays, key);
    int is_found = array && PyObject_GetBuffer(array, &view, PyBUF_ND) == 0;
    const void *items = is_found && view.itemsize == item_size ? view.buf : NULL;
    *count = items ? (int)(view.len / item_size) : 0;
    *width = items ? (int)view.shape[view.ndim - 1] : 0;
    if (is_found) PyBuffer_Release(&view);
    if (!items && !store->failed) {
        PyErr_Format(PyExc_ValueError, "The network has no array %s of the right type.", key);
        store->failed = 1;
    }
    return items;
}

static const float *floats(Store *store, const char *name, const char *suffix) {
    int count, width;
    return find(store, name, suffix, sizeof(float), &count, &width);
}

static Indices indices(Store *store, const char *name) {
    Indices found;
    found.at = find(store, name, "", sizeof(int64_t), &found.count, &found.width);
    return found;
}

/* Return zeroed, aligned floats that live as long as the store. */
static float *allocate(Store *store, size_t count) {
    PyObject *block = store->failed ? NULL : PyByteArray_FromStringAndSize(NULL, (count + LANES) * sizeof(float));
    PyObject *key = block ? PyLong_FromVoidPtr(block) : NULL;
    float *start = NULL;
    if (key && PyDict_SetItem(store->arrays, key, block) == 0) {
        char *bytes = memset(PyByteArray_AsString(block), 0, PyByteArray_Size(block));
        start = (float *)(bytes + -(uintptr_t)bytes % (LANES * sizeof(float)));
    }
    Py_XDECREF(key);
    Py_XDECREF(block);
    store->failed |= start == NULL;
    return start;
}

static Dense load_dense(Store *store, const char *name) {
    Dense layer = {0};
    int count;
    char key[100];
    const float *weight = find(store, name, ".weight", sizeof(float), &count, &layer.inputs);
    snprintf(key, sizeof key, "%s.bias", name);
    const float *bias = has(store, key) ? floats(store, key, "") : NULL;
    if (store->failed) return layer;
    layer.outputs = count / layer.inputs;
    layer.padded = padded(layer.outputs);
    layer.weights = allocate(store, (size_t)(layer.inputs + 1) * layer.padded);
    FOR(output, store->failed ? 0 : layer.outputs) {
        FOR(input, layer.inputs) layer.weights[input * layer.padded + output] = *weight++;
        layer.weights[layer.inputs * layer.padded + output] = bias ? bias[output] : 0;
    }
    if (layer.inputs > store->widest) store->widest = layer.inputs;
    if (layer.padded > store->widest) store->widest = layer.padded;
    return layer;
}

static Norm load_norm(Store *store, const char *name) {
    return (Norm){floats(store, name, ".weight"), floats(store, name, ".bias")};
}

static void load_trunk(Store *store, Trunk *layers, int depth) {
    char name[100];
    layers->depth = depth;
    layers->entry = load_dense(store, "trunk.entry");
    layers->exit = load_norm(store, "trunk.exit");
    FOR(layer, depth) {
        snprintf(name, sizeof name, "trunk.layers.%td.0", layer);
        layers->norms[layer] = load_norm(store, name);
        snprintf(name, sizeof name, "trunk.layers.%td.1", layer);
        layers->first[layer] = load_dense(store, name);
        snprintf(name, sizeof name, "trunk.layers.%td.3", layer);
        layers->second[layer] = load_dense(store, name);
    }
}

/* The sizes that every network states. `parts` are its values for each part of the game. */
typedef struct {
    int depth, seats, companies, parts[4];
} Sizes;
enum { GAME, SEATS, COMPANIES, STAKES };
