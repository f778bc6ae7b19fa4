/* The networks for play, as the Python type `Kernel`. evaluator.py is its only caller, and a test
   holds it equal to torch. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "layers.h"
#include "loading.h"
#include "entity.h"
#include "shared.h"

#define MOST_RESERVED 64 /* stretches of room that one position needs, at most */

typedef struct {
    Dense policy, value;
    Trunk trunk;
} Residual;

static void judge_residual(const Residual *net, Work *work) {
    const float *features = trunk(work, &net->trunk, work->values, NULL);
    const float *scores = dense(work, &net->policy, features), *value = dense(work, &net->value, features);
    FOR(option, work->count) work->logits[option] = scores[work->actions[option]];
    work->seat_values[0] = 0.1f * value[0];
    work->seat_values[1] = 1 / (1 + expf(-value[1]));
}

typedef struct {
    PyObject_HEAD
    Store store;
    Sizes sizes;
    enum { ENTITY, SHARED, RESIDUAL } kind;
    union {
        Entity entity;
        Shared shared;
        Residual residual;
    };
    Indices places;
    const float *scales;
    int actions, observation_size;
    float *room; /* calls hold the GIL, so they can share it */
} Kernel;

static void load(Kernel *self, const char *kind) {
    Store *store = &self->store;
    Sizes *sizes = &self->sizes;
    Indices given = indices(store, "sizes"), facts = indices(store, "fact_places");
    int *fields[] = {&sizes->depth, &sizes->seats, &sizes->companies};
    FOR(index, given.count) *(index < 3 ? fields[index] : &sizes->parts[index - 3]) = (int)given.at[index];
    self->places = indices(store, "places");
    self->scales = floats(store, "scales", "");
    self->actions = indices(store, "order").count;
    const Indices read[] = {self->places, facts};
    FOR(table, 2) FOR(index, read[table].count)
    if (read[table].at[index] >= self->observation_size) self->observation_size = (int)read[table].at[index] + 1;
    self->kind = !strcmp(kind, "entity") ? ENTITY : !strcmp(kind, "shared") ? SHARED : RESIDUAL;
    if (self->kind == ENTITY) load_entity(store, &self->entity, sizes);
    if (self->kind == SHARED) load_shared(store, &self->shared, sizes);
    if (self->kind == RESIDUAL) {
        self->residual.policy = load_dense(store, "policy");
        self->residual.value = load_dense(store, "value");
        load_trunk(store, &self->residual.trunk, sizes->depth);
    }
    const size_t rows = MOST_RESERVED + 4 * (sizes->seats + sizes->companies);
    self->room = allocate(store, rows * (store->widest + 3 * LANES) + 3 * self->places.count + 2 * self->actions);
}

static PyObject *kernel_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    const char *kind;
    PyObject *arrays;
    if (!PyArg_ParseTuple(args, "sO!", &kind, &PyDict_Type, &arrays)) return NULL;
    Kernel *self = (Kernel *)type->tp_alloc(type, 0);
    if (self && (self->store.arrays = PyDict_Copy(arrays))) load(self, kind);
    if (self && (!self->store.arrays || self->store.failed)) Py_CLEAR(self);
    return (PyObject *)self;
}

static void kernel_free(Kernel *self) {
    Py_XDECREF(self->store.arrays);
    Py_TYPE(self)->tp_free((PyObject *)self);
}

VECTORISED static void judge_one(const Kernel *self, Work *work) {
    float *restrict values = reserve(work, self->places.count);
    FOR(index, self->places.count) values[index] = work->raw[self->places.at[index]] * self->scales[index];
    work->values = values;
    if (self->kind == ENTITY) judge_entity(&self->entity, &self->sizes, work);
    if (self->kind == SHARED) judge_shared(&self->shared, &self->sizes, work);
    if (self->kind == RESIDUAL) judge_residual(&self->residual, work);
}

/* Return an item of a list, or -1 with an error if it is not a number from 0 up to the limit. */
static Py_ssize_t item(PyObject *list, Py_ssize_t index, Py_ssize_t limit) {
    PyObject *number = PyList_GetItem(list, index);
    Py_ssize_t value = number ? PyLong_AsSsize_t(number) : -1;
    if (value >= 0 && value < limit) return value;
    if (!PyErr_Occurred()) PyErr_SetString(PyExc_IndexError, "A row, count or action is out of range.");
    return -1;
}

static int judge_all(Kernel *self, const Py_buffer *raw, Py_ssize_t size, PyObject *rows,
                     PyObject *counts, PyObject *actions, PyObject *logits, float *seat_values) {
    int options[self->actions];
    Py_ssize_t done = 0;
    FOR(decision, PyList_GET_SIZE(rows)) {
        const Py_ssize_t row = item(rows, decision, raw->len / sizeof(int16_t) / size);
        const int count = row < 0 ? -1 : (int)item(counts, decision, self->actions + 1);
        if (count < 0) return -1;
        FOR(option, count) if ((options[option] = (int)item(actions, done++, self->actions)) < 0) return -1;
        Work work = {.raw = (const int16_t *)raw->buf + row * size, .actions = options, .count = count};
        work.seat_values = seat_values + 2 * self->sizes.seats * decision;
        work.room = self->room;
        work.logits = reserve(&work, count);
        judge_one(self, &work);
        FOR(option, count) {
            PyObject *logit = PyFloat_FromDouble(work.logits[option]);
            const int failed = !logit || PyList_Append(logits, logit) < 0;
            Py_XDECREF(logit);
            if (failed) return -1;
        }
    }
    return 0;
}

static PyObject *kernel_judge(Kernel *self, PyObject *args) {
    Py_buffer raw;
    Py_ssize_t size;
    PyObject *rows, *counts, *actions, *result = NULL;
    if (!PyArg_ParseTuple(args, "y*nO!O!O!", &raw, &size, &PyList_Type, &rows, &PyList_Type, &counts, &PyList_Type, &actions))
        return NULL;
    const Py_ssize_t bytes = PyList_GET_SIZE(rows) * self->sizes.seats * 2 * sizeof(float);
    PyObject *logits = PyList_New(0), *values = PyBytes_FromStringAndSize(NULL, bytes);
    if (size < self->observation_size) {
        PyErr_SetString(PyExc_ValueError, "The observations are too short for the network.");
    } else if (logits && values) {
        float *seat_values = memset(PyBytes_AS_STRING(values), 0, bytes);
        if (judge_all(self, &raw, size, rows, counts, actions, logits, seat_values) == 0)
            result = PyTuple_Pack(2, logits, values);
    }
    Py_XDECREF(logits);
    Py_XDECREF(values);
    PyBuffer_Release(&raw);
    return result;
}

static PyMethodDef kernel_methods[] = {
    {"judge", (PyCFunction)kernel_judge, METH_VARARGS, "See `Evaluator.judge`."},
    {0},
};

static PyTypeObject kernel_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "gym18xx.agents.network._kernel.Kernel",
    .tp_basicsize = sizeof(Kernel),
    .tp_new = kernel_new,
    .tp_dealloc = (destructor)kernel_free,
    .tp_methods = kernel_methods,
};

static PyModuleDef kernel_module = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_size = -1};

PyMODINIT_FUNC PyInit__kernel(void) {
    PyObject *module = PyModule_Create(&kernel_module);
    if (module && PyModule_AddType(module, &kernel_type) < 0) Py_CLEAR(module);
    return module;
}
