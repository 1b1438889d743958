"""The object classes of COCO (Lin et al. 2014) and of ILSVRC13 detection."""

from deixis.names.lists import listed

COCO_OBJECTS = listed("""
    person, bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light,
    fire hydrant, stop sign, parking meter, bench, bird, cat, dog, horse, sheep, cow, elephant,
    bear, zebra, giraffe, backpack, umbrella, handbag, tie, suitcase, frisbee, skis, snowboard,
    sports ball, kite, baseball bat, baseball glove, skateboard, surfboard, tennis racket, bottle,
    wine glass, cup, fork, knife, spoon, bowl, banana, apple, sandwich, orange, broccoli, carrot,
    hot dog, pizza, donut, cake, chair, couch, potted plant, bed, dining table, toilet, tv, laptop,
    mouse, remote, keyboard, cell phone, microwave, oven, toaster, sink, refrigerator, book, clock,
    vase, scissors, teddy bear, hair drier, toothbrush
""")

ILSVRC13_OBJECTS = listed("""
    accordion, airplane, ant, antelope, apple, armadillo, artichoke, axe, baby bed, backpack, bagel,
    balance beam, banana, band aid, banjo, baseball, basketball, bathing cap, beaker, bear, bee,
    bell pepper, bench, bicycle, binder, bird, bookshelf, bow tie, bow, bowl, brassiere, burrito,
    bus, butterfly, camel, can opener, car, cart, cattle, cello, centipede, chain saw, chair, chime,
    cocktail shaker, coffee maker, computer keyboard, computer mouse, corkscrew, cream,
    croquet ball, crutch, cucumber, cup or mug, diaper, digital clock, dishwasher, dog,
    domestic cat, dragonfly, drum, dumbbell, electric fan, elephant, face powder, fig,
    filing cabinet, flower pot, flute, fox, french horn, frog, frying pan, giant panda, goldfish,
    golf ball, golfcart, guacamole, guitar, hair dryer, hair spray, hamburger, hammer, hamster,
    harmonica, harp, hat with a wide brim, head cabbage, helmet, hippopotamus, horizontal bar,
    horse, hotdog, iPod, isopod, jellyfish, koala bear, ladle, ladybug, lamp, laptop, lemon, lion,
    lipstick, lizard, lobster, maillot, maraca, microphone, microwave, milk can, miniskirt, monkey,
    motorcycle, mushroom, nail, neck brace, oboe, orange, otter, pencil box, pencil sharpener,
    perfume, person, piano, pineapple, ping-pong ball, pitcher, pizza, plastic bag, plate rack,
    pomegranate, popsicle, porcupine, power drill, pretzel, printer, puck, punching bag, purse,
    rabbit, racket, ray, red panda, refrigerator, remote control, rubber eraser, rugby ball, ruler,
    salt or pepper shaker, saxophone, scorpion, screwdriver, seal, sheep, ski, skunk, snail, snake,
    snowmobile, snowplow, soap dispenser, soccer ball, sofa, spatula, squirrel, starfish,
    stethoscope, stove, strainer, strawberry, stretcher, sunglasses, swimming trunks, swine,
    syringe, table, tape player, tennis ball, tick, tie, tiger, toaster, traffic light, train,
    trombone, trumpet, turtle, tv or monitor, unicycle, vacuum, violin, volleyball, waffle iron,
    washer, water bottle, watercraft, whale, wine bottle, zebra
""")
