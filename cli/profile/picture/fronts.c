/* The histogram of front sizes, which is also the legend of the pattern and of the tree. */
#include "profile/picture/panels.h"

enum { HEAD_HEIGHT = 36, ROW_HEIGHT = 17, COUNT_END = 165, FIRST_BAR = 190, NUMBER_WIDTH = 48 };

const Ink size_inks[SIZE_CLASSES] = {{"#d3de7c", 1}, {"#96cf7f", 1}, {"#4fb99a", 1}, {"#25a0b4", 1},
                                     {"#2f83c0", 1}, {"#4563b5", 1}, {"#6249a5", 1}, {"#7b3690", 1},
                                     {"#5a2565", 1}, {"#30183f", 1}};

static void draw_share(FILE *file, Box room, double part, int32_t size)
{
    svg_text(file, room.x + NUMBER_WIDTH - 6, room.y + 10, "small end", percent(part).text);
    svg_box(file,
            (Box){room.x + NUMBER_WIDTH, room.y, part * (room.width - NUMBER_WIDTH), room.height},
            size_inks[size].colour);
}

double front_sizes_height(const Profile *profile)
{
    double height = HEAD_HEIGHT;
    for (int32_t size = 0; size < SIZE_CLASSES; size++)
        height += profile->sizes[size].count > 0 ? ROW_HEIGHT : 0;
    return height;
}

void draw_front_sizes(FILE *file, const Profile *profile, Box box)
{
    const FrontSum *all = &profile->fronts;
    const double width = (box.width - FIRST_BAR) / 2, left = box.x + FIRST_BAR,
                 right = left + width;
    const double head = box.y + HEAD_HEIGHT - 4;
    svg_text(file, box.x, head, "note", "Rows in a front");
    svg_text(file, box.x + COUNT_END, head, "note end", "Fronts");
    svg_text(file, left + NUMBER_WIDTH, head, "note", "Share of L");
    svg_text(file, right + NUMBER_WIDTH, head, "note", "Share of flops");
    double y = head + 9;
    for (int32_t size = 0; size < SIZE_CLASSES; size++) {
        const FrontSum *sum = &profile->sizes[size];
        if (sum->count == 0)
            continue;
        svg_box(file, (Box){box.x, y, 12, 12}, size_inks[size].colour);
        svg_text(file, box.x + 18, y + 10, "small", size_range(size).text);
        svg_text(file, box.x + COUNT_END, y + 10, "small end", grouped(sum->count).text);
        draw_share(file, (Box){left, y, width, 12},
                   share((double)sum->entries, (double)all->entries), size);
        draw_share(file, (Box){right, y, width, 12}, share(sum->flops, all->flops), size);
        y += ROW_HEIGHT;
    }
}
