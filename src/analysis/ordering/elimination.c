/* Degrees are the upper bounds of Amestoy, Davis and Duff. The next pivot has the least fill for
 * each of its columns, as Rothberg and Eisenstat estimate it from the degree and the latest clique.
 * That costs no more than taking the least degree, and saves about a quarter of the flops. */
#include "analysis/ordering/elimination.h"

#include <math.h>

/* A short list never goes stale. A long one is a dense row's. */
enum { SHORT_LIST = 64, LONG_LIST = 200 };

/* With so many elements or fewer, an update counts hardly any neighbour twice. */
enum { EXACT_ELEMENTS = 2 };

/* With more elements, a variable's degree is only a loose bound. Reading them all for their stale
 * variables would take most of the time, so there those may count twice. */
enum { MANY_ELEMENTS = 64 };

/* The share of a clique's edges that count as made. With all of them, a single clique tends to grow
 * through a mesh, and the flops of 17 test matrices are 2% more. */
static const float CLIQUE_CREDIT = 0.8F;

/* The pivot's element. Its first `current` variables are those that are not stale. */
typedef struct {
    int32_t pivot;
    int32_t *list;
    int32_t current, stale;
    int32_t weight, stale_weight;
    int32_t pivot_weight; /* with the variables that go at once */
    int32_t pivot_degree;
    int32_t absorbed; /* the pivot's elements */
    int32_t largest;  /* the weight of the heaviest element that meets it */
} Element;

/* The edges that its neighbours lack, given that `clique` of their weight has all of its own. Dense
 * rows would drown that estimate, so their part of the clique counts as in a plain degree. */
static inline float fill_score(const Node *node, int32_t clique, int32_t dense)
{
    const float d = (float)(node->degree - dense), c = (float)(clique - dense);
    const float fill = (d * d - CLIQUE_CREDIT * c * c) / sqrtf((float)node->weight);
    const float degree = dense > 0 ? (float)dense + sqrtf(fill) : 0;
    return dense > 0 ? degree * degree : fill;
}

/* The same for one of its columns, whose twins count as neighbours. */
static float degree_score(const Node *node, int32_t clique)
{
    const float d = (float)(node->degree + node->weight - 1), c = (float)clique;
    return d * d - CLIQUE_CREDIT * c * c;
}

static inline void queue_variable(Elimination *self, int32_t variable, float score)
{
    self->graph.nodes[variable].score = score;
    enqueue(&self->queue, variable, score);
}

static void join_rings(int32_t *next_member, int32_t one, int32_t other)
{
    const int32_t next = next_member[one];
    next_member[one] = next_member[other];
    next_member[other] = next;
}

/* Each variable comes last of its ring, so the rings that were joined stay in one piece. */
static void write_ring(Elimination *self, int32_t variable)
{
    int32_t member = variable;
    do
        *self->order++ = member = self->next_member[member];
    while (member != variable);
}

static void retire(Node *node, int32_t heir)
{
    node->weight = 0;
    node->mark = 0;
    node->heir = heir;
}

/* For an element whose variables are all in the pivot's, though the pivot is not among them. */
static void absorb_covered(Elimination *self, int32_t element, int32_t pivot)
{
    Node *node = &self->graph.nodes[element];
    sds_record_orphan(&self->lineage, element, self->graph.lists + node->start, node->length,
                      self->next_member);
    retire(node, pivot);
}

/* A long list goes stale while its variable's degree is well above the pivots', and a shorter one
 * if it is far above. But one that is twice as high is rewritten for its first pivot, which finds
 * its twins. And a stale degree counts as a lower bound: an overestimate would make the turn late,
 * for up to several times the flops. Only a list far longer than the pivot's is worth that. */
static inline bool goes_stale(const Elimination *self, int32_t variable, int32_t pivot_degree)
{
    enum { FAR_ABOVE = 16, FAR_LONGER = 8 };
    const Node *node = &self->graph.nodes[variable];
    if (node->length <= SHORT_LIST || (node->elements == 0 && node->degree / 2 > pivot_degree))
        return false;
    if (variable >= self->free_count)
        return node->length > LONG_LIST;
    if (node->length <= LONG_LIST)
        return node->elements <= EXACT_ELEMENTS && node->degree / FAR_ABOVE > pivot_degree;
    if (self->graph.is_overestimated[variable])
        return node->length / FAR_LONGER > pivot_degree;
    return node->degree - node->degree / 4 + node->weight > pivot_degree;
}

/* Adds the variables of a list that are not in the element yet. */
static inline void add_variables(Elimination *self, Element *element, const int32_t *list,
                                 int32_t length)
{
    for (int32_t i = 0; i < length; i++) {
        const int32_t variable = list[i];
        Node *node = &self->graph.nodes[variable];
        if (node->weight <= 0)
            continue;
        /* Its list is read next, and in a large graph is seldom in the cache. */
        __builtin_prefetch(self->graph.lists + node->start);
        __builtin_prefetch(self->graph.lists + node->start + node->length);
        element->weight += node->weight;
        if (variable < self->free_count)
            withdraw(&self->queue, variable);
        if (goes_stale(self, variable, element->pivot_degree))
            sds_make_stale(&self->graph, variable);
        node->weight = -node->weight;
        if (node->elements == STALE)
            self->stale[element->stale++] = variable;
        else
            element->list[element->current++] = variable;
    }
}

/* Joins the pivot's elements, which it absorbs, with its variables. */
static Element form_element(Elimination *self, int32_t pivot)
{
    QuotientGraph *graph = &self->graph;
    Node *node = &graph->nodes[pivot];
    if (graph->capacity - graph->used < graph->n)
        sds_compact_lists(graph);
    const int32_t *list = graph->lists + node->start;
    if (node->elements > 0)
        node->start = graph->used;
    Element element = {pivot, graph->lists + node->start, .pivot_weight = node->weight,
                       .pivot_degree = node->degree, .absorbed = node->elements};
    node->weight = 0;
    for (int32_t i = 0; i < node->elements; i++) {
        Node *absorbed = &graph->nodes[list[i]];
        add_variables(self, &element, graph->lists + absorbed->start, absorbed->length);
        retire(absorbed, pivot);
        record_child(&self->lineage, list[i]);
    }
    add_variables(self, &element, list + node->elements, node->length - node->elements);
    for (int32_t i = 0; i < element.stale; i++) {
        element.list[element.current + i] = self->stale[i];
        element.stale_weight -= graph->nodes[self->stale[i]].weight;
    }
    self->entries_read += element.current + element.stale;
    return element;
}

/* The weight of an element's stale variables that are in the new one too. */
static int32_t shared_stale_weight(Elimination *self, Node *element)
{
    const int32_t *list = self->graph.lists + element->start;
    int32_t shared = 0, stale = 0;
    for (int32_t i = 0; i < element->length; i++) {
        const Node *node = &self->graph.nodes[list[i]];
        stale += node->elements == STALE;
        shared -= node->elements == STALE && node->weight < 0 ? node->weight : 0;
    }
    element->lists_stale = stale > 0;
    self->entries_read += element->length;
    return shared;
}

/* No current list leads to an element of stale variables, so those would pile up in stale lists. */
static void absorb_all_stale(Elimination *self, const Element *element)
{
    Node *earlier = self->all_stale != NO_INDEX ? &self->graph.nodes[self->all_stale] : NULL;
    if (earlier && earlier->mark != 0 && earlier->degree <= element->weight &&
        shared_stale_weight(self, earlier) == earlier->degree)
        absorb_covered(self, self->all_stale, element->pivot);
    self->all_stale = element->pivot;
}

/* Marks each element that meets the new one with the stamp, plus its weight outside that. */
static void weigh_elements(Elimination *self, Element *element)
{
    Node *nodes = self->graph.nodes;
    const uint32_t stamp = self->graph.stamp;
    int32_t largest = 0;
    for (int32_t i = 0; i < element->current; i++) {
        const Node *node = &nodes[element->list[i]];
        const int32_t *list = self->graph.lists + node->start;
        const int32_t count = node->elements, negated_weight = node->weight;
        const bool counts_stale = element->stale > 0 && count <= MANY_ELEMENTS;
        for (int32_t e = 0; e < count; e++) {
            Node *other = &nodes[list[e]];
            const uint32_t mark = other->mark;
            uint32_t outside = mark >= stamp ? mark : stamp + other->degree;
            if (counts_stale && other->lists_stale && mark != 0 && mark < stamp)
                outside -= shared_stale_weight(self, other);
            other->mark = mark != 0 ? outside + negated_weight : 0;
            largest = (int32_t)greater(largest, other->degree);
        }
    }
    element->largest = largest;
}

/* Drops from a variable's list what the new element covers, which leaves room for that element.
 * Returns a bound on the weight of its neighbours outside it. */
static int64_t update_list(Elimination *self, int32_t pivot, Node *node)
{
    Node *nodes = self->graph.nodes;
    const uint32_t stamp = self->graph.stamp;
    int32_t *list = self->graph.lists + node->start, length = 0;
    const int32_t old_elements = node->elements, old_length = node->length;
    int64_t outside = 0;
    uint32_t hash = 0;
    for (int32_t i = 0; i < old_elements; i++) {
        const int32_t index = list[i];
        const uint32_t mark = nodes[index].mark;
        if (mark == stamp)
            absorb_covered(self, index, pivot);
        const int32_t kept = mark > stamp;
        list[length] = index;
        length += kept;
        outside += (mark - stamp) & -kept;
        hash += index & -kept;
    }
    const int32_t elements = length;
    for (int32_t i = old_elements; i < old_length; i++) {
        const int32_t index = list[i], weight = nodes[index].weight, kept = weight > 0;
        list[length] = index;
        length += kept;
        outside += weight & -kept;
        hash += index & -kept;
    }
    list[length] = list[elements];
    list[elements] = pivot;
    node->elements = elements + 1;
    node->length = length + 1;
    node->hash = hash;
    self->entries_read += old_length;
    return outside;
}

/* A variable with no neighbour outside the element goes with the pivot. */
static void update_variables(Elimination *self, Element *element)
{
    for (int32_t i = 0; i < element->current; i++) {
        const int32_t variable = element->list[i];
        Node *node = &self->graph.nodes[variable];
        const int64_t outside = update_list(self, element->pivot, node);
        node->degree = (int32_t)lesser(node->degree, outside);
        if (node->length > LONG_LIST)
            self->graph.is_overestimated[variable] = node->elements > EXACT_ELEMENTS;
        if (outside > 0 || variable >= self->free_count)
            continue;
        element->weight += node->weight;
        element->pivot_weight -= node->weight;
        write_ring(self, variable);
        retire(node, element->pivot);
    }
    sds_advance_stamp(&self->graph, element->largest);
}

/* Like a residual of a least-squares problem, the pivot was in no element, while its variables are
 * in several and far from their turns. Reading those would hardly tighten their degrees. */
static bool is_one_of_many(const Elimination *self, const Element *element)
{
    bool is_one = element->absorbed == 0;
    for (int32_t i = 0; is_one && i < element->current; i++) {
        const Node *node = &self->graph.nodes[element->list[i]];
        is_one = node->elements > EXACT_ELEMENTS && node->degree / 2 > element->pivot_degree;
    }
    return is_one;
}

/* Instead of an update: in each list, the pivot only moves from the variables to the elements. */
static void list_as_element(Elimination *self, const Element *element)
{
    for (int32_t i = 0; i < element->current; i++) {
        Node *node = &self->graph.nodes[element->list[i]];
        int32_t *list = self->graph.lists + node->start, place = node->elements;
        while (list[place] != element->pivot)
            place++;
        list[place] = list[node->elements];
        list[node->elements++] = element->pivot;
        node->degree -= element->pivot_weight;
        self->entries_read += place;
    }
}

static bool have_same_list(QuotientGraph *graph, const Node *one, const Node *other)
{
    if (one->hash != other->hash || one->length != other->length)
        return false;
    for (int32_t i = 0; i < one->length; i++)
        graph->nodes[graph->lists[one->start + i]].mark = graph->stamp;
    int32_t same = 0;
    for (int32_t i = 0; i < other->length; i++)
        same += graph->nodes[graph->lists[other->start + i]].mark == graph->stamp;
    sds_advance_stamp(graph, 0);
    return same == one->length;
}

/* Variables with the same list become one. */
static void merge_twins(Elimination *self, const Element *element)
{
    Node *nodes = self->graph.nodes;
    const uint64_t bucket_count = 2 * (uint64_t)element->current;
    fill_indices(self->buckets, (int32_t)bucket_count, NO_INDEX);
    for (int32_t i = 0; i < element->current; i++) {
        const int32_t variable = element->list[i];
        Node *node = &nodes[variable];
        if (node->weight == 0)
            continue;
        const uint32_t scrambled = node->hash * 2654435761U;
        int32_t *bucket = &self->buckets[scrambled * bucket_count >> 32];
        int32_t j = *bucket;
        while (j != NO_INDEX &&
               ((element->list[j] < self->free_count) != (variable < self->free_count) ||
                !have_same_list(&self->graph, &nodes[element->list[j]], node)))
            j = self->chain[j];
        if (j == NO_INDEX) {
            self->chain[i] = *bucket;
            *bucket = i;
            continue;
        }
        const int32_t twin = element->list[j];
        nodes[twin].weight += node->weight;
        join_rings(self->next_member, twin, variable);
        retire(node, twin);
    }
}

/* Merged dense rows would look cheap by their fill for each column, so they too go by degree. */
static inline float score_in(const Element *element, const Node *node)
{
    const int32_t current_weight = element->weight - element->stale_weight;
    if (node->elements == STALE)
        return degree_score(node, current_weight);
    if (node->length > LONG_LIST && node->elements == 1 && node->degree / 2 > element->pivot_degree)
        return degree_score(node, current_weight - node->weight);
    return fill_score(node, element->weight - node->weight, element->stale_weight);
}

/* A stale variable's degree falls by the most that it can have, so being stale delays no turn. */
static void close_element(Elimination *self, const Element *element)
{
    QuotientGraph *graph = &self->graph;
    int32_t length = 0;
    self->remaining -= element->pivot_weight;
    for (int32_t i = 0; i < element->current + element->stale; i++) {
        const int32_t variable = element->list[i];
        Node *node = &graph->nodes[variable];
        if (node->weight == 0)
            continue;
        element->list[length++] = variable;
        node->weight = -node->weight;
        const int32_t clique = element->weight - node->weight;
        const int64_t degree = i < element->current
                                   ? (int64_t)node->degree + clique
                                   : greater(node->degree - element->pivot_weight, clique);
        node->degree = (int32_t)lesser(degree, self->remaining - node->weight);
        if (variable < self->free_count)
            queue_variable(self, variable, score_in(element, node));
    }
    Node *pivot = &graph->nodes[element->pivot];
    pivot->length = length;
    pivot->current = length - element->stale;
    pivot->degree = element->weight;
    pivot->lists_stale = element->stale > 0;
    graph->used = (int32_t)greater(graph->used, pivot->start + length);
}

/* Once one element holds all variables, their order no longer matters, and it covers all others. */
static void eliminate_the_rest(Elimination *self, const Element *element)
{
    for (int32_t i = 0; i < element->current + element->stale; i++)
        if (element->list[i] < self->free_count)
            write_ring(self, element->list[i]);
    for (int32_t index = 0; index < self->free_count; index++) {
        const Node *node = &self->graph.nodes[index];
        if (node->weight == 0 && node->mark != 0 && index != element->pivot)
            absorb_covered(self, index, element->pivot);
    }
}

static void eliminate(Elimination *self, int32_t pivot)
{
    write_ring(self, pivot);
    Element element = form_element(self, pivot);
    const int32_t rows = element.weight + element.pivot_weight;
    if (rows == self->remaining) {
        eliminate_the_rest(self, &element);
    } else {
        if (element.current == 0)
            absorb_all_stale(self, &element);
        if (is_one_of_many(self, &element)) {
            list_as_element(self, &element);
        } else {
            weigh_elements(self, &element);
            update_variables(self, &element);
            merge_twins(self, &element);
        }
        close_element(self, &element);
    }
    sds_record_pivot(&self->lineage, pivot, self->order, rows);
}

/* Its turn was only a guess, so it queues again. */
static void refresh(Elimination *self, int32_t variable)
{
    self->entries_read += sds_refresh(&self->graph, variable);
    queue_variable(self, variable, degree_score(&self->graph.nodes[variable], 0));
}

void sds_take_turn(Elimination *self, int32_t variable)
{
    if (self->graph.nodes[variable].elements == STALE)
        refresh(self, variable);
    else
        eliminate(self, variable);
}

void sds_score_vertices(const QuotientGraph *graph, int32_t free_count)
{
    bool has_dense = false;
    for (int32_t vertex = 0; vertex < graph->n; vertex++)
        has_dense |= graph->nodes[vertex].length > LONG_LIST;
    for (int32_t vertex = 0; vertex < free_count; vertex++) {
        Node *node = &graph->nodes[vertex];
        int32_t dense = 0;
        for (int32_t i = 0; has_dense && i < node->length; i++) {
            const Node *other = &graph->nodes[graph->lists[node->start + i]];
            dense += other->length > LONG_LIST ? other->weight : 0;
        }
        node->score = fill_score(node, dense, dense);
    }
}
