/* SPDX-License-Identifier: BSD-2-Clause */
/* Types as an object might declare them (___own), beside what kernels might have made of them. */

#define KEEP_AS(type, line) __typeof__(type) *kept_##line
#define KEEP_AT(type, line) KEEP_AS(type, line)
#define KEEP(type) KEEP_AT(type, __LINE__)

enum colour { RED, GREEN = 5, BLUE = -2 };
enum colour___own { GREEN___own = 1, BLUE___own = 2, GREN___own = 3, MAUVE___own = 4 };
enum colour___few { BLUE___few };
enum colour___wide { GREEN___wide = 0x500000000 };
enum shade { DARK };
KEEP(enum colour);
KEEP(enum colour___own);
KEEP(enum colour___few);
KEEP(enum colour___wide);

struct task___own {
	int pid; /* 0 */
	unsigned long flags; /* 1 */
	long priority; /* 2 */
	char name[4]; /* 3 */
	struct {
		void *stack; /* 4:0 */
	};
	struct {
		int first, last;
	} ranges[3]; /* 5 */
	unsigned int state : 3; /* 6 */
	enum colour___own colour; /* 7 */
	int parent; /* 8 */
	int stak; /* 9 */
	enum colour___own shade; /* 10 */
	float load; /* 11 */
	int running; /* 12 */
	char tail[]; /* 13 */
};
KEEP(struct task___own);

typedef const volatile int qualified_t;

struct task {
	char padding[16];
	union {
		struct {
			short unused;
			qualified_t pid; /* 20 */
		};
	};
	unsigned int flags; /* 24 */
	int priority; /* 28 */
	char name[2]; /* 32 */
	char *stack; /* 40 */
	struct {
		long last, gap, first;
	} ranges[2]; /* 48 */
	unsigned char before : 2; /* 96 */
	signed char state : 5;
	unsigned char running : 1;
	enum colour colour; /* 100 */
	struct task *parent; /* 104 */
	enum shade shade; /* 112 */
	double load; /* 120 */
	char tail[]; /* 128 */
};
KEEP(struct task);

struct task___same {
	char padding[20];
	int pid;
	long flags;
};
KEEP(struct task___same);

struct task___straddling {
	unsigned char before : 6;
	unsigned char state : 4;
	unsigned long running : 60;
} __attribute__((packed));
KEEP(struct task___straddling);

struct task___far {
	char tail[0];
	char padding[40000];
	int pid;
};
KEEP(struct task___far);

struct list;
struct node {
	struct list *list;
	int keys[2];
	union {
		int small;
	};
	union {
		long large;
	};
	int (*visit)(struct node *, int);
	enum colour colour;
};
KEEP(struct node);

struct list___full {
	int count;
};
struct node___subset {
	union {
		long large;
	};
	const struct list___full *list;
	int (*visit)(struct node___subset *, qualified_t);
	enum colour___few colour;
};
KEEP(struct node___subset);

#define NODE_WITH(flavour, member)                                                                 \
	struct node___##flavour {                                                                  \
		member;                                                                            \
	};                                                                                         \
	KEEP(struct node___##flavour)

NODE_WITH(unknown_member, int depth);
NODE_WITH(longer_array, int keys[3]);
NODE_WITH(unsigned_array, unsigned int keys[2]);
NODE_WITH(union_pointer, union list___union *list);
NODE_WITH(fewer_parameters, int (*visit)(struct node *));
NODE_WITH(more_enumerators, enum colour___own colour);
NODE_WITH(wider_enum, enum colour___wide colour);

typedef int (*handler_t)(struct task *, long[2]);
typedef char (*handler_t___alike)(struct node *, short *);
typedef void (*handler_t___no_result)(struct task *, long *);
typedef int (*handler_t___by_value)(long, long *);
KEEP(handler_t);
KEEP(handler_t___alike);
KEEP(handler_t___no_result);
KEEP(handler_t___by_value);
