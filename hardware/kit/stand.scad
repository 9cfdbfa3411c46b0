// The stonebag tray, camera stand and console. Sizes are in millimetres.
// Every part is laid out ready to print, and needs no supports.

part = "assembly"; // [assembly, no_printer, parts, tray, lower_column, upper_column, arm, lamp, console]
camera = "module3"; // [module2, module3, module3_wide, webcam]
panel = "pico"; // [pico, gpio]

/* [Tray] */
felt = [200, 150];
rim_width = 8;
rim_height = 14;
// Table seen all round the tray, so that a bump leaves it in view
margin = 12;

/* [Bought parts] */
// Degrees across and down, in a 4:3 picture
webcam_view = [48, 37];
// From the webcam's tripod socket to the front of its lens
webcam_drop = 35;
ring_diameter = 46;
button_hole = 12.2;
display_window = [24, 13];

/* [Printer] */
clearance = 0.25;

/* [Hidden] */
$fn = 64;
nick = 0.01;
wall = 3;
base = 2;
corner = 12;
column = 22;
bore = column - 2 * wall;
socket = column + 2 * clearance + 2 * wall;
socket_depth = 26;
spigot = 20;
plate = 5;
standoff = 5;
lamp = [96, 56, 12]; // outside, inside, height
face = [142, 72];
slope = 45;

views = [["module2", [62.2, 48.8]], ["module3", [66, 41]], ["module3_wide", [102, 67]], ["webcam", webcam_view]];
matches = [for (row = views) if (row[0] == camera) row[1]];
assert(len(matches) == 1, "camera must be module2, module3, module3_wide or webcam");
assert(panel == "pico" || panel == "gpio", "panel must be pico or gpio");
view = matches[0];

outer = felt + 2 * [rim_width, rim_width];
// The top of the rim, with its margin, must fit the view both ways.
lens_height = ceil(rim_height + max([for (axis = [0, 1]) (outer[axis] / 2 + margin) / tan(view[axis] / 2)]));
lens_drop = camera == "webcam" ? webcam_drop : standoff + 9;
column_height = lens_height + lens_drop;
column_y = outer[1] / 2 + socket / 2 - 1;
echo(str("The lens is ", lens_height, " mm above the felt"));

module rounded(size, radius) offset(radius) square(size - 2 * [radius, radius], center = true);

module socket_walls(height) linear_extrude(height) difference() {
    rounded([socket, socket], 2);
    square(column + 2 * clearance, center = true);
}

module tube(outside, inside, height) linear_extrude(height) difference() {
    square(outside, center = true);
    square(inside, center = true);
}

module tray() {
    difference() {
        linear_extrude(base + rim_height) rounded(outer, corner + rim_width);
        translate([0, 0, base]) linear_extrude(rim_height + nick) rounded(felt, corner);
    }
    translate([0, column_y, 0]) {
        // A foot, so that a tug on the cable does not tip the stand backwards.
        linear_extrude(base) hull() {
            translate([0, -socket / 2]) square([120, 2], center = true);
            translate([0, socket / 2]) rounded([60, 20], 6);
        }
        socket_walls(base + socket_depth);
    }
}

module lower_column() {
    tube(column, bore - 6, column_height / 2);
    tube(bore - 2 * clearance, bore - 6, column_height / 2 + spigot);
}

module upper_column() tube(column, bore, column_height / 2);

module lamp_screws() for (side = [-1, 1]) translate([side * (lamp[1] / 2 + 3), 0]) children();

// The pair of holes level with the lens, and the pair further from the ribbon.
module camera_screws() for (x = [-10.5, 10.5], y = [0, -12.5]) translate([x, y]) children();

// Upside down, with the lens at the origin.
module arm() difference() {
    union() {
        linear_extrude(plate) {
            circle(d = lamp[0]);
            translate([-socket / 2, 0]) square([socket, column_y + socket / 2]);
        }
        translate([0, column_y, 0]) socket_walls(plate + socket_depth);
        hull() {
            translate([-2, lamp[0] / 2 + 2, 0]) cube([4, 1, plate]);
            translate([-2, column_y - socket / 2, 0]) cube([4, 1, plate + socket_depth]);
        }
        if (camera != "webcam") camera_screws() cylinder(d = 4.5, h = plate + standoff);
    }
    translate([0, 0, -nick]) linear_extrude(plate + standoff + 1) {
        lamp_screws() circle(d = 3.2);
        translate([0, lamp[0] / 2 - 9]) circle(d = 6); // the lamp's lead
        if (camera == "webcam") {
            hull() for (y = [-18, 18]) translate([0, y]) circle(d = 6.6); // a tripod screw
        } else {
            camera_screws() circle(d = 2.2);
            translate([0, 20]) square([20, 4], center = true); // the ribbon
        }
    }
}

// A trough for a white LED strip. Printed in white, its thin floor is the diffuser.
module lamp() difference() {
    union() {
        difference() {
            cylinder(d = lamp[0], h = lamp[2]);
            translate([0, 0, 0.8]) linear_extrude(lamp[2]) difference() {
                circle(d = lamp[0] - 4);
                circle(d = lamp[1] + 3);
            }
        }
        lamp_screws() cylinder(d = 7, h = lamp[2]);
    }
    translate([0, 0, -nick]) cylinder(d = lamp[1], h = lamp[2] + 1);
    translate([0, 0, 2]) lamp_screws() cylinder(d = 2.6, h = lamp[2]);
}

// The console's face lies in z = 0 to -wall and is read from above. The table cuts its body off at a slant.
module console_body(inset) intersection() {
    translate([-face[0] / 2 + inset, -face[1] / 2 + inset, -100]) cube([face[0] - 2 * inset, face[1] - 2 * inset, 100 - inset]);
    on_table(undo = true) translate([-100, 0, -inset]) cube([200, face[1] * cos(slope) + 22 - inset, 200]);
}

// Stands the console up, its front edge on the x axis and its face turned towards -y.
module on_table(undo = false) {
    if (undo) translate([0, -face[1] / 2, 0]) rotate([-slope, 0, 0]) translate([0, 0, -10]) children();
    else translate([0, 0, 10]) rotate([slope, 0, 0]) translate([0, face[1] / 2, 0]) children();
}

labels = ["+", "-", "T", "OK"];
light_at = [-40, 0];
display_at = [27, 18];
function button_at(index) = [27 + (index - 1.5) * 18, -10];

module console() difference() {
    console_body(0);
    console_body(wall);
    translate([0, 0, -wall - nick]) linear_extrude(wall + 1) {
        translate(display_at) square(display_window, center = true);
        for (index = [0:3]) translate(button_at(index)) circle(d = button_hole);
        if (panel == "gpio") {
            translate(light_at) circle(d = 10.2);
            translate(light_at - [0, 22]) circle(d = 3.1);
        }
    }
    // The ring glows through a thin skin of the face.
    if (panel == "pico") translate(concat(light_at, -wall - nick)) cylinder(d = ring_diameter, h = wall - 0.8);
    translate([0, 0, -0.6]) linear_extrude(1) for (index = [0:3])
        translate(button_at(index) - [0, 14]) text(labels[index], size = 6, halign = "center", valign = "center");
    on_table(undo = true) translate([face[0] / 2 - wall - 1, 36, -1]) cube([wall + 2, 14, 10]); // the leads
}

module stones() for (stone = [[-25, 8, 1], [10, -20, 0], [30, 22, 1]])
    color(stone[2] ? "darkorange" : "gray") translate([stone[0], stone[1], base + 6]) scale([1.2, 1, 0.6]) sphere(10);

module sight() color("gold", 0.12) translate([0, 0, base + rim_height])
    linear_extrude(lens_height - rim_height, scale = 0.01)
        square([for (angle = view) 2 * (lens_height - rim_height) * tan(angle / 2)], center = true);

module assembly() {
    color("burlywood") tray();
    color("royalblue") linear_extrude(base + 1) rounded(felt, corner);
    stones();
    translate([0, column_y, base]) {
        color("sienna") lower_column();
        color("peru") translate([0, 0, column_height / 2]) upper_column();
    }
    translate([0, 0, base + column_height]) {
        color("burlywood") translate([0, 0, plate]) rotate([0, 180, 0]) arm();
        color("white") translate([0, 0, -lamp[2]]) lamp();
    }
    translate([0, -outer[1] / 2 - face[1] * cos(slope) - 45, 0]) on_table() {
        color("tan") render() console();
        color("black") translate(concat(display_at, -2)) cube(concat(display_window, 1), center = true);
        color("dimgray") for (index = [0:3]) translate(button_at(index)) cylinder(d = 11, h = 3);
        color("orange") translate(light_at) linear_extrude(0.2) difference() {
            circle(d = panel == "pico" ? ring_diameter : 10);
            if (panel == "pico") circle(d = ring_diameter - 14);
        }
    }
    sight();
}

// A box lid, a ruler and a pile of books.
module no_printer() {
    color("tan") difference() {
        linear_extrude(base + rim_height) square(felt + [4, 4], center = true);
        translate([0, 0, base]) linear_extrude(rim_height + 1) square(felt, center = true);
    }
    color("royalblue") linear_extrude(base + 1) square(felt, center = true);
    stones();
    book = column_height / 7;
    for (level = [0:7]) color(["firebrick", "darkolivegreen", "slateblue"][level % 3])
        translate([-70 + 5 * (level % 2), outer[1] / 2 + 25, level * book + (level == 7 ? 3 : 0)]) cube([140, 110, book - 0.5]);
    color("khaki") translate([-15, -25, column_height]) cube([30, 230, 3]);
    color("dimgray") translate([-22, -14, lens_height]) cube([44, 28, lens_drop]);
    sight();
}

module parts() {
    translate([-130, 0, 0]) tray();
    translate([20, 110, 0]) lower_column();
    translate([70, 110, 0]) upper_column();
    translate([160, 10, 0]) arm();
    translate([50, 10, 0]) lamp();
    translate([110, -110, 0]) rotate([0, 180, 0]) console();
}

if (part == "assembly") assembly();
else if (part == "no_printer") no_printer();
else if (part == "parts") parts();
else if (part == "tray") tray();
else if (part == "lower_column") lower_column();
else if (part == "upper_column") upper_column();
else if (part == "arm") arm();
else if (part == "lamp") lamp();
else if (part == "console") rotate([0, 180, 0]) console();
else assert(false, str("there is no part called ", part));
