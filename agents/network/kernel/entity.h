/* The network of entity.py, step for step. */

#define LEADS 4
#define PLACE_SCALE 128

typedef struct {
    Dense setting, setting_for_company, company_in, company_on, seat_in, advice, company_back;
    Dense seat_value, game_policy, company_head, site_in, site_on, site_policy;
    Trunk trunk;
    const float *identity, *site, *place, *place_for, *lead_weights, *fact_scales;
    Indices order, site_of, fact_places;
    int place_values;
} Entity;

static void load_entity(Store *store, Entity *net, const Sizes *sizes) {
#define DENSE(name) net->name = load_dense(store, #name)
#define FLOATS(name) net->name = floats(store, #name, "")
#define INDICES(name) net->name = indices(store, #name)
    int width;
    DENSE(setting), DENSE(setting_for_company), DENSE(company_in), DENSE(company_on);
    DENSE(seat_in), DENSE(advice), DENSE(company_back), DENSE(seat_value), DENSE(game_policy);
    DENSE(company_head), DENSE(site_in), DENSE(site_on), DENSE(site_policy);
    FLOATS(identity), FLOATS(site), FLOATS(place_for), FLOATS(lead_weights), FLOATS(fact_scales);
    INDICES(order), INDICES(site_of), INDICES(fact_places);
    net->place = find(store, "place", "", sizeof(float), &net->place_values, &width);
    load_trunk(store, &net->trunk, sizes->depth);
}

INLINE float entity_site(const Entity *net, Work *work, int site, const float *advice, int builder,
                         int companies) {
    const int small = net->site_on.inputs, count = net->fact_places.width;
    float *room = work->room, *facts = reserve(work, count);
    FOR(fact, count) facts[fact] = work->raw[net->fact_places.at[site * count + fact]] * net->fact_scales[fact];
    int place = (int)(facts[0] * PLACE_SCALE), last = net->place_values / small - 1;
    place = place < 0 ? 0 : place > last ? last : place;
    float *hidden = dense(work, &net->site_in, facts + 1);
    add(hidden, advice, 1, small);
    add(hidden, net->site + site * small, 1, small);
    add(hidden, net->place + place * small, 1, small);
    add(hidden, net->place_for + (place * companies + builder) * small, 4, small);
    relu(hidden, small);
    hidden = dense(work, &net->site_on, hidden);
    relu(hidden, small);
    float score = *dense(work, &net->site_policy, hidden);
    work->room = room;
    return score;
}

VECTORISED static void judge_entity(const Entity *net, const Sizes *sizes, Work *work) {
    const int count = sizes->companies, small = net->company_on.inputs, row = padded(small);
    const int seat_size = sizes->parts[SEATS] / sizes->seats;
    const float *seats = work->values + sizes->parts[GAME], *companies = seats + sizes->parts[SEATS];
    const float *shares = companies + sizes->parts[COMPANIES], *control = shares + sizes->seats * count;
    const float *focus = control + sizes->seats * count;
    int players = 0;
    while (players < sizes->seats && seats[players * seat_size] != 0) players++;

    float *game = reserve(work, net->setting.inputs), *most = copy(game, work->values, sizes->parts[GAME]);
    copy(most, seats + seat_size, seat_size);
    FOR(rival, sizes->seats - 2) keep_most(most, seats + (rival + 2) * seat_size, seat_size);
    float *setting = dense(work, &net->setting, game);
    float *lent = dense(work, &net->setting_for_company, setting), *firms = reserve(work, count * row);
    float *joined = reserve(work, net->seat_in.inputs), *hidden = reserve(work, row);
    FOR(company, count) {
        dense_to(&net->company_in, companies + company * net->company_in.inputs, hidden);
        add(hidden, net->identity + company * small, 1, small);
        add(hidden, lent, 1, small);
        relu(hidden, small);
        dense_to(&net->company_on, hidden, firms + company * row);
    }
    relu(firms, count * row);
    float *holders = reserve(work, sizes->seats * row);
    clear(holders, sizes->seats * row);
    FOR(seat, players) {
        float *end = copy(joined, seats + seat * seat_size, seat_size);
        end = pool(end, shares + seat * count, 1, firms, count, small);
        pool(end, control + seat * count, 1, firms, count, small);
        dense_to(&net->seat_in, joined, holders + seat * row);
    }
    relu(holders, players * row);
    float *summary = reserve(work, 6 * small), per_company = 1.0f / count, per_seat = 1.0f / players;
    float *end = pool(summary, focus, 1, firms, count, small);
    end = pool(end, focus + count, 1, firms, count, small);
    end = copy(copy(end, holders, small), holders + row, small);
    pool(pool(end, &per_company, 0, firms, count, small), &per_seat, 0, holders, players, small);
    float *whole = trunk(work, &net->trunk, summary, setting);

    const int head = net->company_head.outputs, plain = net->game_policy.outputs;
    float *advice = dense(work, &net->advice, whole), *scores = reserve(work, plain + count * head + LANES);
    dense_to(&net->game_policy, whole, scores);
    int builder = 0;
    FOR(company, count) {
        pool(copy(joined, firms + company * row, small), control + company, count, holders, players, small);
        dense_to(&net->company_back, joined, hidden);
        add(hidden, advice, 1, small);
        relu(hidden, small);
        dense_to(&net->company_head, hidden, scores + plain + company * head);
        if (focus[company] > focus[builder]) builder = company;
    }
    FOR(option, work->count) {
        const int action = work->actions[option], site = (int)net->site_of.at[action];
        work->logits[option] = site == NO_SITE
            ? scores[net->order.at[action]]
            : entity_site(net, work, site, advice + 2 * small, builder, count);
    }

    float *leads = reserve(work, players), *odds = reserve(work, players), *own = reserve(work, 2);
    const float *weights = advice + 3 * small, certainty = 8 * expf(0.3f * weights[LEADS]);
    FOR(seat, players) {
        copy(hidden, holders + seat * row, small);
        add(hidden, advice + small, 1, small);
        relu(hidden, small);
        dense_to(&net->seat_value, hidden, own);
        float assets = own[0], lead = 0;
        FOR(company, count) {
            const float *worths = scores + plain + (company + 1) * head - 2;
            assets += shares[seat * count + company] * worths[0] + control[seat * count + company] * worths[1];
        }
        FOR(at, LEADS) lead += seats[seat * seat_size + 1 + at] * (net->lead_weights[at] + 0.2f * weights[at]);
        leads[seat] = lead + 0.1f * assets;
        odds[seat] = leads[seat] * certainty + 0.3f * own[1];
    }
    seat_values(work, leads, odds, players);
}
